// The native method of io.nativescope.recording.Headroom, which documents it.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <jni.h>
#include <unistd.h>

JNIEXPORT jboolean JNICALL Java_io_nativescope_recording_Headroom_allocate(JNIEnv *env, jclass type, jstring path,
                                                                           jlong from, jlong bytes) {
    (void)type;
    const char *name = (*env)->GetStringUTFChars(env, path, NULL);
    if (name == NULL) {
        return JNI_TRUE;
    }
    int file = open(name, O_WRONLY | O_CLOEXEC);
    (*env)->ReleaseStringUTFChars(env, path, name);
    if (file < 0) {
        return JNI_TRUE;
    }
    int error = fallocate(file, FALLOC_FL_KEEP_SIZE, from, bytes) == 0 ? 0 : errno;
    close(file);
    return error != ENOSPC && error != EDQUOT;
}
