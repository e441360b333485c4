// The native method of io.nativescope.recording.DiskReserve, which documents it.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <jni.h>
#include <limits.h>
#include <unistd.h>

JNIEXPORT jboolean JNICALL Java_io_nativescope_recording_DiskReserve_allocate(JNIEnv *env, jclass type, jbyteArray path,
                                                                              jlong from, jlong bytes) {
    (void)type;
    char name[PATH_MAX] = {0};
    jsize length = (*env)->GetArrayLength(env, path);
    (*env)->GetByteArrayRegion(env, path, 0, length < PATH_MAX ? length : 0, (jbyte *)name);
    int file = open(name, O_WRONLY | O_CLOEXEC);
    if (file < 0) {
        return JNI_TRUE;
    }
    int error = fallocate(file, FALLOC_FL_KEEP_SIZE, from, bytes) == 0 ? 0 : errno;
    close(file);
    return error != ENOSPC && error != EDQUOT;
}
