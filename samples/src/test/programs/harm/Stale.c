#include <jni.h>
#include <unistd.h>

#define NATIVE(name, ...) \
    JNIEXPORT void JNICALL Java_Stale_##name(JNIEnv *env, __attribute__((unused)) jclass type, ##__VA_ARGS__)

static jobject kept;
static const char *chars;

// A reference far up in the table of local ones, which the next call does not reach.
static jobject distant(JNIEnv *env, jobject object) {
    (*env)->EnsureLocalCapacity(env, 24);
    for (int i = 0; i < 20; i++) {
        object = (*env)->NewLocalRef(env, object);
    }
    return object;
}

NATIVE(keepChars, jstring text, jint way) {
    kept = way == 0 ? distant(env, text) : way == 1 ? text : (*env)->NewGlobalRef(env, text);
    chars = (*env)->GetStringUTFChars(env, kept, NULL);
    if (way == 2) {
        (*env)->DeleteGlobalRef(env, kept);
    }
}

NATIVE(dropChars) {
    (*env)->ReleaseStringUTFChars(env, kept, chars);
}

NATIVE(writeThroughPoppedFrame, jintArray array) {
    (*env)->PushLocalFrame(env, 4);
    jobject inner = (*env)->NewLocalRef(env, array);
    jint *elements = (*env)->GetIntArrayElements(env, inner, NULL);
    elements[0] = 7;
    (*env)->PopLocalFrame(env, NULL);
    (*env)->ReleaseIntArrayElements(env, inner, elements, 0);
}

NATIVE(keepReference, jobject object) {
    kept = distant(env, object);
}

NATIVE(endLongSectionWithKept, jintArray array) {
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    elements[1]++;
    usleep(20000);
    (*env)->ReleasePrimitiveArrayCritical(env, kept, elements, 0);
}
