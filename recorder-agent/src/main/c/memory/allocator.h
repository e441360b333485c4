// The hooks on malloc and its family, on new and delete, on mmap, and on an allocator that a library brings along.
#pragma once

#include "frees.h"
#include "sampling.h"

#define CALLER __builtin_return_address(0)

// No function here takes more than three arguments, all of them in registers. So one signature can pass on those of
// any.
typedef void *Allocate(size_t, size_t, size_t);
typedef void Release(void *, size_t, size_t);
typedef void *Resize(void *, size_t, size_t);

typedef struct {
    Allocate *allocate, *allocate_zeroed;
    Resize *resize;
    Release *release;
} Allocator;

// Has the hooks put in place by loads_start. Returns false if the allocator is not in a shared library.
bool allocator_prepare(void);

// The same for mmap and its family.
void mmap_prepare(void);

// Hooks a library that has just been loaded, if it is a jemalloc whose names have a prefix, and no other is hooked.
void bundled_consider(const Loaded *library);

// Call it when a library may have been unloaded.
void bundled_review(void);

// Wraps the natives behind Unsafe.allocateMemory, whose caller of malloc is the JVM. Returns false if it cannot.
bool unsafe_hook(JNIEnv *env);

// Call it for each library that has just been redirected.
void allocator_consider(const Loaded *library);

// The real free.
void allocator_release(void *address);

// Exchanges these functions with those to which the hooks pass their calls.
void allocator_swap(Allocator *other);

// From now on it serves every thread that is `aborting`. The others keep the real allocator.
void stand_in_for_allocator(void);

// Has loads_start put in place the hooks that hide that handler from the program.
void abort_prepare(void);
