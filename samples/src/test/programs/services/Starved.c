#define _GNU_SOURCE
#include <jni.h>
#include <sched.h>
#include <unistd.h>

static volatile int taken, inside;

static void use_the_first_core(void) {
    cpu_set_t cores;
    sched_getaffinity(getpid(), sizeof cores, &cores);
    int first = 0;
    while (!CPU_ISSET(first, &cores)) {
        first++;
    }
    CPU_ZERO(&cores);
    CPU_SET(first, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

JNIEXPORT void JNICALL Java_Starved_takeTheCore(JNIEnv *env, jclass type) {
    (void)env;
    (void)type;
    use_the_first_core();
    for (;;) {
        taken = 1;
    }
}

JNIEXPORT void JNICALL Java_Starved_waitForTheCore(JNIEnv *env, jclass type, jarray array) {
    (void)type;
    use_the_first_core();
    while (!taken) {
        usleep(1000);
    }
    (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    inside = 1;
    sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
    for (;;) {
        inside = 1;
    }
}

JNIEXPORT jboolean JNICALL Java_Starved_isInside(JNIEnv *env, jclass type) {
    (void)env;
    (void)type;
    return inside != 0;
}
