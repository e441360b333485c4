#include <jni.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#define NATIVE(result, name, ...) \
    JNIEXPORT result JNICALL Java_Correct_##name(JNIEnv *env, __attribute__((unused)) jclass type, ##__VA_ARGS__)

#define SET_LAST(Type, element, array)                                          \
    do {                                                                        \
        jsize length = (*env)->GetArrayLength(env, array);                      \
        element *elements = (*env)->Get##Type##ArrayElements(env, array, NULL); \
        if (length > 0) {                                                       \
            elements[length - 1] = 65;                                          \
        }                                                                       \
        (*env)->Release##Type##ArrayElements(env, array, elements, 0);          \
    } while (0)

NATIVE(void, everyType, jarray z, jarray b, jarray c, jarray s, jarray i, jarray j, jarray f, jarray d) {
    SET_LAST(Boolean, jboolean, z);
    SET_LAST(Byte, jbyte, b);
    SET_LAST(Char, jchar, c);
    SET_LAST(Short, jshort, s);
    SET_LAST(Int, jint, i);
    SET_LAST(Long, jlong, j);
    SET_LAST(Float, jfloat, f);
    SET_LAST(Double, jdouble, d);
}

NATIVE(void, twoEmpties, jintArray ints, jbyteArray bytes) {
    jint *first = (*env)->GetIntArrayElements(env, ints, NULL);
    jbyte *second = (*env)->GetByteArrayElements(env, bytes, NULL);
    (*env)->ReleaseIntArrayElements(env, ints, first, 0);
    (*env)->ReleaseByteArrayElements(env, bytes, second, 0);
}

NATIVE(void, commitThenAbort, jintArray array) {
    jint *elements = (*env)->GetIntArrayElements(env, array, NULL);
    elements[0] = 1;
    (*env)->ReleaseIntArrayElements(env, array, elements, JNI_COMMIT);
    elements[1] = 2;
    (*env)->ReleaseIntArrayElements(env, array, elements, JNI_ABORT);
}

NATIVE(void, criticalAbort, jintArray array) {
    jboolean is_copy = JNI_TRUE;
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, &is_copy);
    elements[0] = 3 + is_copy;
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
}

NATIVE(void, outOfOrder, jintArray first, jintArray second, jstring text) {
    jsize length = (*env)->GetArrayLength(env, first);
    jobject alias = (*env)->NewLocalRef(env, first);
    jint *one = (*env)->GetPrimitiveArrayCritical(env, first, NULL);
    const jchar *chars = (*env)->GetStringCritical(env, text, NULL);
    jint *two = (*env)->GetPrimitiveArrayCritical(env, second, NULL);
    if (length > 0) {
        one[2] += chars[0];
        two[0] += one[2] + two[2];
    }
    (*env)->ReleasePrimitiveArrayCritical(env, alias, one, 0);
    (*env)->ReleaseStringCritical(env, text, chars);
    if (length > 0) {
        two[1]++;
    }
    (*env)->ReleasePrimitiveArrayCritical(env, second, two, 0);
}

NATIVE(void, fillEvery, jintArray array, jint first, jint step) {
    static int arrived;
    jsize length = (*env)->GetArrayLength(env, array);
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    __atomic_add_fetch(&arrived, 1, __ATOMIC_SEQ_CST);
    for (int tries = 0; tries < 50 && __atomic_load_n(&arrived, __ATOMIC_SEQ_CST) < 2; tries++) {
        usleep(100);
    }
    for (jsize i = first; i < length; i += step) {
        elements[i] = 1;
    }
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}

NATIVE(jint, strings, jstring text) {
    jobject global = (*env)->NewGlobalRef(env, text);
    jweak weak = (*env)->NewWeakGlobalRef(env, text);
    const char *utf = (*env)->GetStringUTFChars(env, text, NULL);
    const jchar *chars = (*env)->GetStringChars(env, global, NULL);
    jint result = (jint)strlen(utf) + (utf[0] == 0 ? 0 : chars[0]);
    (*env)->ReleaseStringUTFChars(env, global, utf);
    (*env)->ReleaseStringChars(env, text, chars);
    (*env)->DeleteWeakGlobalRef(env, weak);
    (*env)->DeleteGlobalRef(env, global);
    (*env)->DeleteGlobalRef(env, NULL);
    return result;
}

NATIVE(void, throwWhileHolding, jintArray array, jstring text) {
    jint *elements = (*env)->GetIntArrayElements(env, array, NULL);
    const char *utf = (*env)->GetStringUTFChars(env, text, NULL);
    elements[3] = 9;
    (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), utf);
    (*env)->ReleaseStringUTFChars(env, text, utf);
    (*env)->ReleaseIntArrayElements(env, array, elements, 0);
}

static jintArray kept;
static jint *kept_elements;

NATIVE(void, take, jintArray array) {
    kept = (*env)->NewGlobalRef(env, array);
    kept_elements = (*env)->GetIntArrayElements(env, array, NULL);
}

NATIVE(void, giveBack) {
    kept_elements[3] = 11;
    (*env)->ReleaseIntArrayElements(env, kept, kept_elements, 0);
    (*env)->DeleteGlobalRef(env, kept);
}

static JavaVM *vm;

static void *attached(void *array) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    jint *elements = (*env)->GetIntArrayElements(env, array, NULL);
    jint *critical = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    intptr_t result = elements[3] + critical[3];
    (*env)->ReleasePrimitiveArrayCritical(env, array, critical, 0);
    (*env)->ReleaseIntArrayElements(env, array, elements, JNI_ABORT);
    (*vm)->DetachCurrentThread(vm);
    return (void *)result;
}

NATIVE(jint, fromAttachedThread, jintArray array) {
    jobject global = (*env)->NewGlobalRef(env, array);
    pthread_t thread;
    void *result;
    (*env)->GetJavaVM(env, &vm);
    pthread_create(&thread, NULL, attached, global);
    pthread_join(thread, &result);
    (*env)->DeleteGlobalRef(env, global);
    return (jint)(intptr_t)result;
}

NATIVE(void, cache, jint count) {
    for (jint i = 0; i < count; i++) {
        (*env)->NewGlobalRef(env, type);
    }
}

NATIVE(void, block, jbyteArray array) {
    jbyte *elements = (*env)->GetByteArrayElements(env, array, NULL);
    sleep(600);
    (*env)->ReleaseByteArrayElements(env, array, elements, 0);
}
