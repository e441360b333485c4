#include <jni.h>

namespace inner {
// JDK 17's header ends at GetModule.
__attribute__((noipa)) static jlong measure(JNIEnv *env, jarray array, jobject object, bool is_thread) {
    void *const *newer = (void *const *)&env->functions->GetModule + 1;
    void *elements = env->GetPrimitiveArrayCritical(array, nullptr);
    jlong result = is_thread ? ((jboolean(*)(JNIEnv *, jobject))newer[0])(env, object)
                             : ((jlong(*)(JNIEnv *, jobject))newer[1])(env, object);
    env->ReleasePrimitiveArrayCritical(array, elements, 0);
    return result;
}
} // namespace inner

extern "C" JNIEXPORT jlong Java_Newest_measure(JNIEnv *env, jclass, jarray array, jobject object, jboolean is_thread) {
    return inner::measure(env, array, object, is_thread);
}
