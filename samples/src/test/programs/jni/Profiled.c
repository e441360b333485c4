#include <jvmti.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static int kept;

// Like async-profiler, it makes a read-only page of function addresses writable once, and patches it later.
static void (*const patched)(void *) = free;

static void (*volatile *slot(void))(void *) {
    void *volatile address = (void *)&patched;
    return address;
}

static void JNICALL started(__attribute__((unused)) jvmtiEnv *jvmti, JNIEnv *env, jthread thread) {
    if ((*env)->NewGlobalRef(env, thread) != NULL && __atomic_add_fetch(&kept, 1, __ATOMIC_RELAXED) == 150) {
        *slot() = *slot();
        puts("kept 150");
        fflush(stdout);
    }
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, __attribute__((unused)) char *options,
                                    __attribute__((unused)) void *reserved) {
    mprotect((void *)((uintptr_t)slot() / 4096 * 4096), 4096, PROT_READ | PROT_WRITE);
    jvmtiEnv *jvmti;
    jvmtiEventCallbacks callbacks = {.ThreadStart = started};
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, NULL);
}
