#include <jni.h>

#include <cstdlib>
#include <string>

// As a version script would.
__asm__(".hidden _Znwm, _ZdlPv, _ZdlPvm");

__attribute__((noinline)) void *operator new(size_t size) {
    return malloc(size);
}

__attribute__((noinline)) void operator delete(void *block) noexcept {
    free(block);
}

__attribute__((noinline)) void operator delete(void *block, size_t) noexcept {
    free(block);
}

extern "C" JNIEXPORT jint JNICALL Java_OwnDelete_doubled(JNIEnv *, jclass) {
    std::string text(100, 'x');
    text.append(100, 'y');
    return static_cast<jint>(text.size());
}
