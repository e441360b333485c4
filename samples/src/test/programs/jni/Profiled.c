#include <jvmti.h>
#include <stdio.h>

static int kept;

static void JNICALL started(__attribute__((unused)) jvmtiEnv *jvmti, JNIEnv *env, jthread thread) {
    if ((*env)->NewGlobalRef(env, thread) != NULL && __atomic_add_fetch(&kept, 1, __ATOMIC_RELAXED) == 150) {
        puts("kept 150");
        fflush(stdout);
    }
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, __attribute__((unused)) char *options,
                                    __attribute__((unused)) void *reserved) {
    jvmtiEnv *jvmti;
    jvmtiEventCallbacks callbacks = {.ThreadStart = started};
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, NULL);
}
