#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define NATIVE(name, ...) \
    JNIEXPORT void JNICALL Java_Faulty_##name(JNIEnv *env, __attribute__((unused)) jclass type, ##__VA_ARGS__)

NATIVE(leakElements, jarray array, jint sort) {
    // clang-format off
    switch (sort) {
    case 0: (*env)->GetBooleanArrayElements(env, array, NULL); break;
    case 1: (*env)->GetByteArrayElements(env, array, NULL); break;
    case 2: (*env)->GetCharArrayElements(env, array, NULL); break;
    case 3: (*env)->GetShortArrayElements(env, array, NULL); break;
    case 4: (*env)->GetIntArrayElements(env, array, NULL); break;
    case 5: (*env)->GetLongArrayElements(env, array, NULL); break;
    case 6: (*env)->GetFloatArrayElements(env, array, NULL); break;
    default: (*env)->GetDoubleArrayElements(env, array, NULL);
    }
    // clang-format on
}

NATIVE(leakChars, jstring text) {
    (*env)->GetStringChars(env, text, NULL);
    (*env)->GetStringUTFChars(env, text, NULL);
}

NATIVE(leakReferences, jobject object) {
    (*env)->NewGlobalRef(env, object);
    (*env)->NewWeakGlobalRef(env, object);
}

static JavaVM *vm;

void *leak_in_thread(void *array) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    (*env)->GetIntArrayElements(env, array, NULL);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(leakFromAttachedThread, jintArray array) {
    jobject global = (*env)->NewGlobalRef(env, array);
    pthread_t thread;
    (*env)->GetJavaVM(env, &vm);
    pthread_create(&thread, NULL, leak_in_thread, global);
    pthread_join(thread, NULL);
    (*env)->DeleteGlobalRef(env, global);
}

NATIVE(writeAt, jintArray array, jint index, jboolean critical) {
    jint *elements =
        critical ? (*env)->GetPrimitiveArrayCritical(env, array, NULL) : (*env)->GetIntArrayElements(env, array, NULL);
    elements[index] = -1;
    if (critical) {
        (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
    } else {
        (*env)->ReleaseIntArrayElements(env, array, elements, 0);
    }
}

NATIVE(releaseOther, jintArray array, jintArray other) {
    (*env)->ReleaseIntArrayElements(env, other, (*env)->GetIntArrayElements(env, array, NULL), 0);
}

NATIVE(releaseMoved, jintArray array) {
    jint *cursor = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    *cursor++ = 5;
    (*env)->ReleasePrimitiveArrayCritical(env, array, cursor, 0);
}

NATIVE(releaseAsCritical, jintArray array) {
    jint *elements = (*env)->GetIntArrayElements(env, array, NULL);
    elements[1] = 6;
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}

NATIVE(callInside, jintArray array) {
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    elements[0] = (*env)->GetArrayLength(env, array);
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}

NATIVE(hold, jdoubleArray array, jint millis) {
    void *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    for (jint i = 0; i < millis; i += 10) {
        usleep(10000);
    }
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}

static void *begun;

NATIVE(begin, jintArray array) {
    begun = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
}

NATIVE(end, jintArray array) {
    (*env)->ReleasePrimitiveArrayCritical(env, array, begun, 0);
}

NATIVE(crash) {
    (void)env;
    raise(SIGSEGV);
}
