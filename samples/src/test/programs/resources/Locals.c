#include <jni.h>
#include <pthread.h>

#define UNUSED __attribute__((unused))

enum { LEAKS, DELETES, POPS_FRAMES, ASKS_FOR_ROOM, ONLY_PUSHES_FRAMES };

__attribute__((noinline)) static void make_arrays(JNIEnv *env, jint count, jint bytes, jint how) {
    if (how == ASKS_FOR_ROOM) {
        (*env)->EnsureLocalCapacity(env, count);
    }
    for (jint i = 0; i < count; i++) {
        if (how == POPS_FRAMES || how == ONLY_PUSHES_FRAMES) {
            (*env)->PushLocalFrame(env, 4);
        }
        jobject array = (*env)->NewByteArray(env, bytes);
        if (array == NULL) {
            return;
        }
        if (how == DELETES || how == ONLY_PUSHES_FRAMES) {
            (*env)->DeleteLocalRef(env, array);
        } else if (how == POPS_FRAMES) {
            (*env)->PopLocalFrame(env, NULL);
        }
    }
}

JNIEXPORT void JNICALL Java_Locals_loop(JNIEnv *env, jclass type UNUSED, jint count, jint bytes, jint how) {
    make_arrays(env, count, bytes, how);
}

JNIEXPORT jobjectArray JNICALL Java_Locals_fill(JNIEnv *env, jclass type UNUSED, jint count, jint bytes) {
    jobjectArray all = (*env)->NewObjectArray(env, count, (*env)->FindClass(env, "[B"), NULL);
    for (jint i = 0; i < count; i++) {
        (*env)->SetObjectArrayElement(env, all, i, (*env)->NewByteArray(env, bytes));
    }
    return all;
}

typedef struct {
    JavaVM *vm;
    jint count;
    jboolean deletes, detaches;
} Job;

static void *work(void *context) {
    const Job *job = context;
    JNIEnv *env;
    (*job->vm)->AttachCurrentThreadAsDaemon(job->vm, (void **)&env, NULL);
    make_arrays(env, job->count, 8, job->deletes ? DELETES : LEAKS);
    if (job->detaches) {
        (*job->vm)->DetachCurrentThread(job->vm);
    }
    return NULL;
}

JNIEXPORT void JNICALL Java_Locals_onThreads(JNIEnv *env, jclass type UNUSED, jint threads, jint count,
                                             jboolean deletes, jboolean detaches) {
    Job job = {NULL, count, deletes, detaches};
    (*env)->GetJavaVM(env, &job.vm);
    for (jint i = 0; i < threads; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, &job);
        pthread_join(thread, NULL);
    }
}

JNIEXPORT void JNICALL Java_Locals_callBackForEver(JNIEnv *env, jclass type) {
    jmethodID next = (*env)->GetStaticMethodID(env, type, "next", "()Ljava/lang/String;");
    while (!(*env)->ExceptionCheck(env)) {
        (*env)->NewLocalRef(env, (*env)->CallStaticObjectMethod(env, type, next));
    }
}
