#define _GNU_SOURCE
#include <jni.h>
#include <sys/mman.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

JNIEXPORT jlong JNICALL Java_LeftAtTheEnd_map(JNIEnv *env UNUSED, jclass type UNUSED, jboolean shared) {
    enum { SIZE = 64 << 10 };
    int file = memfd_create("ring", 0);
    char *pages = ftruncate(file, SIZE) == 0 ? mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
                                                    shared ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, file, 0)
                                             : MAP_FAILED;
    close(file);
    pages[0] = 1;
    return (jlong)pages;
}
