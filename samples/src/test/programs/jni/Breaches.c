#include <jni.h>
#include <pthread.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_Breaches_##name

static JNIEnv *kept_env;
static jobject kept;

static void throw(JNIEnv * env) {
    (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), "thrown");
}

NATIVE(void, goOn)(JNIEnv *env, jclass type __attribute__((unused))) {
    throw(env);
    (*env)->NewIntArray(env, 1); // goes on
    (*env)->ExceptionClear(env);
}

NATIVE(void, readOn)(JNIEnv *env, jclass type __attribute__((unused)), jintArray array) {
    throw(env);
    (*env)->GetArrayLength(env, array);
    (*env)->ExceptionClear(env);
}

static void *borrow(void *env) {
    (*(JNIEnv *)env)->NewIntArray(env, 1);
    return NULL;
}

NATIVE(void, lendEnv)(JNIEnv *env, jclass type __attribute__((unused))) {
    pthread_t thread;
    pthread_create(&thread, NULL, borrow, env);
    pthread_join(thread, NULL);
}

NATIVE(void, keepEnv)(JNIEnv *env, jclass type __attribute__((unused))) {
    kept_env = env;
}

NATIVE(jint, useKeptEnv)(JNIEnv *env __attribute__((unused)), jclass type __attribute__((unused))) {
    return (*kept_env)->GetVersion(kept_env);
}

NATIVE(void, keepLocal)(JNIEnv *env, jclass type) {
    // Later calls take the first slots again.
    for (int i = 0; i < 10; i++) {
        kept = (*env)->NewLocalRef(env, type);
    }
}

NATIVE(jboolean, useKept)(JNIEnv *env, jclass type) {
    return (*env)->IsSameObject(env, kept, type);
}

NATIVE(jint, callOnKept)(JNIEnv *env, jclass type) {
    jmethodID method = (*env)->GetStaticMethodID(env, type, "answer", "()I");
    return (*env)->CallStaticIntMethod(env, kept, method) + (*env)->CallStaticIntMethod(env, NULL, method);
}

NATIVE(void, deleteTwice)(JNIEnv *env, jclass type, jint sort) {
    jobject reference = sort == 0   ? (*env)->NewLocalRef(env, type)
                        : sort == 1 ? (*env)->NewGlobalRef(env, type)
                                    : (*env)->NewWeakGlobalRef(env, type);
    for (int i = 0; i < 2; i++) {
        (sort == 0   ? (*env)->DeleteLocalRef
         : sort == 1 ? (*env)->DeleteGlobalRef
                     : (*env)->DeleteWeakGlobalRef)(env, reference);
    }
}

NATIVE(void, useDeleted)(JNIEnv *env, jclass type) {
    jobject reference = (*env)->NewGlobalRef(env, type);
    (*env)->DeleteGlobalRef(env, reference);
    (*env)->IsSameObject(env, reference, type);
}

NATIVE(void, readAsLong)(JNIEnv *env, jclass type, jobject object) {
    (*env)->GetLongField(env, object, (*env)->GetFieldID(env, type, "count", "I"));
}

NATIVE(void, readStaticAsFloat)(JNIEnv *env, jclass type) {
    (*env)->GetStaticFloatField(env, type, (*env)->GetStaticFieldID(env, type, "total", "I"));
}

NATIVE(void, readBytes)(JNIEnv *env, jclass type __attribute__((unused)), jobject array) {
    jbyte first;
    (*env)->GetByteArrayRegion(env, array, 0, 1, &first);
}

NATIVE(void, churnGlobals)(JNIEnv *env, jclass type) {
    static jobject globals[20000];
    for (int i = 0; i < 40000; i++) {
        i < 20000 ? (void)(globals[i] = (*env)->NewGlobalRef(env, type))
                  : (*env)->DeleteGlobalRef(env, globals[i - 20000]);
    }
}

NATIVE(void, churnLocals)(JNIEnv *env, jclass type) {
    (*env)->EnsureLocalCapacity(env, 30000);
    for (int i = 0; i < 30000; i++) {
        (*env)->IsSameObject(env, (*env)->NewLocalRef(env, type), type);
    }
}

static void *attach_and_use(void *vm) {
    JNIEnv *env;
    (*(JavaVM *)vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    (*env)->DeleteLocalRef(env, (*env)->NewIntArray(env, 1));
    (*(JavaVM *)vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(void, keepTheRules)(JNIEnv *env, jclass type, jobject object, jobjectArray objects) {
    for (int i = 0; i < 100; i++) {
        jobject global = (*env)->NewGlobalRef(env, object), weak = (*env)->NewWeakGlobalRef(env, object);
        (*env)->SetIntField(env, global, (*env)->GetFieldID(env, type, "count", "I"), i);
        (*env)->GetObjectField(env, weak, (*env)->GetFieldID(env, type, "names", "[Ljava/lang/String;"));
        (*env)->SetObjectArrayElement(env, objects, (*env)->GetArrayLength(env, objects) - 1, NULL);
        (*env)->PushLocalFrame(env, 4);
        jobject local = (*env)->PopLocalFrame(env, (*env)->NewLocalRef(env, weak));
        throw(env);
        (*env)->DeleteLocalRef(env, local);
        (*env)->DeleteGlobalRef(env, global);
        (*env)->DeleteWeakGlobalRef(env, weak);
        (*env)->ExceptionClear(env);
        (*env)->GetObjectRefType(env, local);
    }
    JavaVM *vm;
    pthread_t thread;
    (*env)->GetJavaVM(env, &vm);
    pthread_create(&thread, NULL, attach_and_use, vm);
    pthread_join(thread, NULL);
    kept = (*env)->NewLocalRef(env, type);
    (*env)->CallStaticBooleanMethod(env, type, (*env)->GetStaticMethodID(env, type, "callBack", "()Z"));
}
