#include <jni.h>
#include <stdlib.h>

static void *volatile sink;

static inline __attribute__((always_inline)) void inner(void) {
    sink = malloc(100); // inlined
    sink = NULL;
}

// These are the names that Rust gives its functions, in its older way and in its newer.
__attribute__((noinline)) void older(void) __asm__("_ZN5store13Page$LT$T$GT$7reserve17h0123456789abcdefE");
__attribute__((noinline)) void newer(void) __asm__("_RNvNtCs1234_5store5cache4fill");

void older(void) {
    inner(); // outer
}

void newer(void) {
    older();
    sink = NULL;
}

JNIEXPORT void JNICALL Java_Lines_lose(JNIEnv *env __attribute__((unused)), jclass type __attribute__((unused))) {
    newer();
    sink = NULL;
}
