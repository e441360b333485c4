// The native methods of io.nativescope.recording.Halt, which documents them.
#include "os/os.h"

#include <jvmti.h>
#include <string.h>

static bool suspended, written;

static void await(const bool *flag, jint millis) {
    for (jint waited = 0; waited < millis && !__atomic_load_n(flag, __ATOMIC_ACQUIRE); waited++) {
        os_sleep_micros(1000);
    }
}

static bool is_applications(JNIEnv *env, jvmtiEnv *jvmti, jthread thread, jthread halting, jclass agents) {
    jvmtiThreadInfo info;
    if ((*env)->IsSameObject(env, thread, halting) || (*env)->IsInstanceOf(env, thread, agents) ||
        (*jvmti)->GetThreadInfo(jvmti, thread, &info) != JVMTI_ERROR_NONE) {
        return false;
    }
    bool is_jfrs = strncmp(info.name, "JFR ", 4) == 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)info.name);
    return !is_jfrs;
}

// Returns how many threads were running, or -1 if they cannot be listed.
static int suspend_others(JNIEnv *env, jvmtiEnv *jvmti, jthread halting, jclass agents) {
    jint count, running = 0;
    jthread *threads;
    if ((*jvmti)->GetAllThreads(jvmti, &count, &threads) != JVMTI_ERROR_NONE) {
        return -1;
    }
    (*env)->EnsureLocalCapacity(env, 3 * count);
    for (jint i = 0; i < count && !(*env)->ExceptionCheck(env); i++) {
        running += is_applications(env, jvmti, threads[i], halting, agents) &&
                   (*jvmti)->SuspendThread(jvmti, threads[i]) == JVMTI_ERROR_NONE;
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)threads);
    return (*env)->ExceptionCheck(env) ? -1 : running;
}

JNIEXPORT void JNICALL Java_io_nativescope_recording_Halt_suspendOthersUntilWritten(JNIEnv *env, jclass type UNUSED,
                                                                                    jthread halting, jclass agents,
                                                                                    jint millis) {
    JavaVM *vm;
    jvmtiEnv *jvmti;
    // Only one agent can have this capability, and a debugger takes it.
    jvmtiCapabilities wanted = {.can_suspend = 1};
    if ((*env)->GetJavaVM(env, &vm) != JNI_OK || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK ||
        (*jvmti)->AddCapabilities(jvmti, &wanted) != JVMTI_ERROR_NONE) {
        return;
    }
    // A thread may start another just before it is suspended.
    int running;
    do {
        running = suspend_others(env, jvmti, halting, agents);
    } while (running > 0);
    if (running == 0) {
        __atomic_store_n(&suspended, true, __ATOMIC_RELEASE);
        await(&written, millis);
    }
}

JNIEXPORT void JNICALL Java_io_nativescope_recording_Halt_awaitSuspension(JNIEnv *env UNUSED, jclass type UNUSED,
                                                                          jint millis) {
    await(&suspended, millis);
}

JNIEXPORT void JNICALL Java_io_nativescope_recording_Halt_written(JNIEnv *env UNUSED, jclass type UNUSED) {
    __atomic_store_n(&written, true, __ATOMIC_RELEASE);
}
