#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <jni.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

JNIEXPORT void JNICALL Java_Descriptors_openStream(JNIEnv *env UNUSED, jclass type UNUSED, jboolean closes) {
    FILE *stream = fopen("/dev/null", "r");
    if (stream != NULL && closes) {
        fclose(stream);
    }
    // cppcheck-suppress resourceLeak
}

// As JNA and java.lang.foreign call it.
JNIEXPORT void JNICALL Java_Descriptors_openThroughPointer(JNIEnv *env UNUSED, jclass type UNUSED) {
    int (*open_file)(const char *, int) = dlsym(RTLD_DEFAULT, "open");
    open_file("/dev/null", O_RDONLY);
}

JNIEXPORT void JNICALL Java_Descriptors_openAndCloseUnseen(JNIEnv *env UNUSED, jclass type UNUSED) {
    syscall(SYS_close, open("/dev/null", O_RDONLY));
}
