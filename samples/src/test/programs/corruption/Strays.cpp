#include <jni.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

#define NATIVE(type, name) extern "C" JNIEXPORT type JNICALL Java_Strays_##name

// Keeps the compiler from seeing the fault, and from leaving it out.
template <typename T> static T *hidden(T *pointer) {
    __asm__ volatile("" : "+r"(pointer) : : "memory");
    return pointer;
}

static char *kept;

static inline __attribute__((always_inline)) char *inlined_allocation(size_t size) {
    return hidden(static_cast<char *>(malloc(size))); // the allocation
}

NATIVE(jlong, allocate)(JNIEnv *, jclass, jint size) {
    return reinterpret_cast<jlong>(inlined_allocation(size)); // its caller
}

NATIVE(void, free)(JNIEnv *, jclass, jlong block) {
    free(reinterpret_cast<void *>(block));
    hidden(kept);
}

NATIVE(void, write)(JNIEnv *, jclass, jlong block, jint offset, jint count) {
    memset(reinterpret_cast<char *>(block) + offset, 7, count); // the write
    hidden(kept);
}

NATIVE(void, poke)(JNIEnv *, jclass, jlong address) {
    *reinterpret_cast<volatile char *>(address) = 1; // the poke
}

NATIVE(void, writeTo)(JNIEnv *env, jclass, jobject buffer, jint offset) {
    static_cast<char *>(env->GetDirectBufferAddress(buffer))[offset] = 7;
}

NATIVE(void, keep)(JNIEnv *, jclass, jlong block) {
    kept = reinterpret_cast<char *>(block);
}

NATIVE(void, writeToKept)(JNIEnv *, jclass, jint offset) {
    kept[offset] = 7;
}

static std::atomic<int> step;

static void await(int wanted) {
    do {
        usleep(2000);
    } while (step < wanted);
}

NATIVE(void, awaitThreadsWrite)(JNIEnv *, jclass) {
    std::thread([] {
        kept[20] = 7;
        step = 1;
    }).detach();
    await(1);
}

// The one that does not write returns first.
NATIVE(void, share)(JNIEnv *, jclass, jlong block, jboolean writes) {
    step++;
    await(3);
    if (writes) {
        reinterpret_cast<char *>(block)[20] = 7;
        step++;
    }
    await(writes ? 5 : 4);
}

NATIVE(void, letGo)(JNIEnv *, jclass) {
    step++;
}

NATIVE(void, forgetTerminator)(JNIEnv *, jclass) {
    const char *text = hidden("eleven char");
    char *copy = hidden(static_cast<char *>(malloc(strlen(text))));
    strcpy(copy, text);
    free(hidden(copy));
}

NATIVE(void, pastOthers)(JNIEnv *, jclass) {
    void *aligned = nullptr;
    char *blocks[] = {static_cast<char *>(calloc(4, 16)), static_cast<char *>(aligned_alloc(64, 64)),
                      posix_memalign(&aligned, 256, 64) == 0 ? static_cast<char *>(aligned) : nullptr,
                      static_cast<char *>(realloc(hidden(malloc(9000)), 64))};
    for (char *block : blocks) {
        hidden(block)[64] = 7;
        free(hidden(block));
    }
}

NATIVE(void, writeAfterRealloc)(JNIEnv *, jclass) {
    char *old = inlined_allocation(40), *stale = hidden(old);
    void *larger = hidden(realloc(old, 4000));
    stale[8] = 7;
    free(hidden(larger));
}

NATIVE(void, writeAfterRelease)(JNIEnv *env, jclass, jintArray array) {
    jint *elements = env->GetIntArrayElements(array, nullptr);
    env->ReleaseIntArrayElements(array, elements, 0);
    elements[3] = 7;
}

NATIVE(void, freeNewArray)(JNIEnv *, jclass, jboolean withDestructors) {
    free(withDestructors ? hidden<void>(new std::string[3]) : hidden<void>(new int[3]));
    hidden(kept);
}

NATIVE(jlong, map)(JNIEnv *, jclass, jint size) {
    return reinterpret_cast<jlong>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

NATIVE(void, unmap)(JNIEnv *, jclass, jlong address, jint size) {
    munmap(reinterpret_cast<void *>(address), size); // the unmap
    hidden(kept);
}

// Returns whether the allocator has kept its promises.
static bool use_correctly(unsigned seed) {
    bool ok = true;
    for (int round = 0; round < 3000; round++) {
        size_t size = 1 + rand_r(&seed) % (round % 100 == 0 ? 400000 : 700), alignment = 16 << rand_r(&seed) % 8;
        char *block = hidden(static_cast<char *>(round % 2 == 0 ? calloc(1, size) : memalign(alignment, size)));
        ok &= round % 2 == 0 ? block[size - 1] == 0 : reinterpret_cast<uintptr_t>(block) % alignment == 0;
        size_t room = round % 3 == 0 ? malloc_usable_size(block) : size, other = 1 + rand_r(&seed) % (2 * size);
        ok &= room >= size;
        memset(block, 5, room);
        block = hidden(static_cast<char *>(realloc(hidden(block), other)));
        ok &= block[(other < room ? other : room) - 1] == 5;
        memset(block, 6, other);
        free(hidden(block));
        delete[] hidden(new std::vector<int>[1 + round % 3] { std::vector<int>(size % 50) });
    }
    volatile size_t too_many = SIZE_MAX / 4 + 2;
    ok &= hidden(calloc(too_many, 4)) == nullptr;
    // A block that has the room stays where it is.
    for (int round = 0; round < 100000; round++) {
        void *block = hidden(malloc(round % 2 == 0 ? 300 : 121));
        uintptr_t before = reinterpret_cast<uintptr_t>(hidden(block));
        void *resized = realloc(block, 136);
        ok &= reinterpret_cast<uintptr_t>(resized) == before;
        free(resized);
    }
    return ok;
}

NATIVE(jboolean, useCorrectly)(JNIEnv *, jclass, jint seed) {
    return use_correctly(seed);
}

NATIVE(jint, room)(JNIEnv *, jclass, jlong block) {
    return static_cast<jint>(malloc_usable_size(reinterpret_cast<void *>(block)));
}

NATIVE(jdouble, sum)
(JNIEnv *, jclass, jint a, jlong b, jint c, jlong d, jint e, jlong f, jint g, jdouble h, jfloat i, jdouble j, jdouble k,
 jdouble l, jdouble m, jdouble n, jdouble o, jdouble p) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m +
           14 * n + 15 * o + 16 * p;
}
