#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <jni.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_Hazards_##name(JNIEnv *env UNUSED, jclass owner UNUSED, ##__VA_ARGS__)

static __thread void *volatile kept;
static void *volatile kept_by_constructor;

// The block outlives the call, so the call needs a Java stack.
static void replace(void *volatile *block) {
    void *old = *block;
    *block = malloc(200000);
    free(old);
}

// It runs under the dynamic linker's lock.
__attribute__((constructor)) static void allocate_for_a_while(void) {
    for (int i = 0; i < 20; i++) {
        replace(&kept_by_constructor);
        usleep(200);
    }
}

__attribute__((destructor)) static void tidy_up(void) {
    free(kept_by_constructor);
}

NATIVE(void, reload) {
    dlclose(dlopen("./libCopy.so", RTLD_NOW));
}

// With no TZ, each call allocates under the lock that the collector's log needs for its time stamps.
NATIVE(void, readTimeZone) {
    tzset();
}

NATIVE(jint, fork) {
    replace(&kept);
    pid_t child = fork();
    if (child == 0) {
        for (int i = 0; i < 100; i++) {
            replace(&kept);
        }
        _exit(7);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WEXITSTATUS(status);
}

NATIVE(jdouble, half, jdouble value) {
    replace(&kept);
    return value / 2;
}

NATIVE(jlong, nested, jint depth) {
    replace(&kept);
    jlong inner =
        (*env)->CallStaticLongMethod(env, owner, (*env)->GetStaticMethodID(env, owner, "descend", "(I)J"), depth - 1);
    replace(&kept);
    return inner + depth;
}

NATIVE(jint, errorAfterMalloc) {
    errno = EDOM;
    replace(&kept);
    return errno == EDOM;
}
