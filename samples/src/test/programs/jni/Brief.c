#include <jni.h>
#include <time.h>
#include <unistd.h>

static jlong millis(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

JNIEXPORT jlong JNICALL Java_Brief_sum(JNIEnv *env, __attribute__((unused)) jclass type, jintArray array,
                                       jint sleep_micros) {
    jsize length = (*env)->GetArrayLength(env, array);
    volatile jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    jlong start = millis();
    for (jsize i = 1; i < length; i++) {
        elements[0] += elements[i];
    }
    if (sleep_micros > 0) {
        usleep(sleep_micros);
    }
    jlong held = millis() - start;
    (*env)->ReleasePrimitiveArrayCritical(env, array, (void *)elements, 0);
    return held;
}

JNIEXPORT void JNICALL Java_Brief_holdString(JNIEnv *env, __attribute__((unused)) jclass type, jstring text,
                                             jint time) {
    const jchar *chars = (*env)->GetStringCritical(env, text, NULL);
    usleep(1000 * time);
    (*env)->ReleaseStringCritical(env, text, chars);
}
