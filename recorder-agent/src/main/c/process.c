// The native methods that ask the system about this process. The classes in their names document them.
#include "os/os.h"

#include <jni.h>

enum { LONGEST_PATH = 4096 };

JNIEXPORT jboolean JNICALL Java_io_nativescope_recording_DiskReserve_allocate(JNIEnv *env, jclass type UNUSED,
                                                                              jbyteArray path, jlong from,
                                                                              jlong bytes) {
    char name[LONGEST_PATH] = {0};
    jsize length = (*env)->GetArrayLength(env, path);
    (*env)->GetByteArrayRegion(env, path, 0, length < LONGEST_PATH ? length : 0, (jbyte *)name);
    return os_reserve_disk(name, from, bytes);
}

JNIEXPORT jlong JNICALL Java_io_nativescope_vitals_ProcessSize_fromSystem(JNIEnv *env UNUSED, jclass type UNUSED,
                                                                          jboolean only_private) {
    int64_t sizes[] = {0, 0};
    os_process_size(sizes);
    return sizes[only_private ? 1 : 0];
}

JNIEXPORT void JNICALL Java_io_nativescope_clibrary_NativeLibrary_useUntranslatedMessages(JNIEnv *env UNUSED,
                                                                                          jclass type UNUSED) {
    os_use_untranslated_messages();
}
