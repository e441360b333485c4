#define _GNU_SOURCE
#include "hotspot.h"

#include "loaded.h"

#include <dlfcn.h>
#include <string.h>

enum { IN_NATIVE = 4, MISSING = -1, THREAD_SIZE = 8192 };

static JavaVM *vm;
static void *libjvm;
static intptr_t state_from_env, frame_from_env;
static bool has_frames;
static Range heap;

static uintptr_t exported(const char *name) {
    const uintptr_t *variable = dlsym(libjvm, name);
    return variable == NULL ? 0 : *variable;
}

// Returns a field's offset, a static field's address, or MISSING.
static intptr_t field(const char *type, const char *name) {
    uintptr_t type_at = exported("gHotSpotVMStructEntryTypeNameOffset");
    uintptr_t name_at = exported("gHotSpotVMStructEntryFieldNameOffset");
    uintptr_t stride = exported("gHotSpotVMStructEntryArrayStride");
    uintptr_t entry = stride == 0 ? 0 : exported("gHotSpotVMStructs");
    for (; entry != 0 && *(const char **)(entry + type_at) != NULL; entry += stride) {
        if (strcmp(*(const char **)(entry + type_at), type) == 0 &&
            strcmp(*(const char **)(entry + name_at), name) == 0) {
            bool is_static = *(const int32_t *)(entry + exported("gHotSpotVMStructEntryIsStaticOffset"));
            return *(const intptr_t *)(entry + exported(is_static ? "gHotSpotVMStructEntryAddressOffset"
                                                                  : "gHotSpotVMStructEntryOffsetOffset"));
        }
    }
    return MISSING;
}

static void find_frames(const JNIEnv *env, uintptr_t own_thread) {
    intptr_t state = field("JavaThread", "_thread_state");
    intptr_t anchor = field("JavaThread", "_anchor");
    intptr_t frame = field("JavaFrameAnchor", "_last_Java_sp");
    uintptr_t env_at = (uintptr_t)env - own_thread;
    if (state != MISSING && anchor != MISSING && frame != MISSING && env_at < THREAD_SIZE) {
        state_from_env = state - (intptr_t)env_at;
        frame_from_env = anchor + frame - (intptr_t)env_at;
        has_frames = true;
        // This thread is in a native method, whose Java frame must lie a little way up the stack.
        has_frames = hotspot_java_frame() - (uintptr_t)__builtin_frame_address(0) < 16 * PAGE;
    }
}

static void find_heap(void) {
    intptr_t pointer = field("Universe", "_collectedHeap");
    intptr_t reserved = field("CollectedHeap", "_reserved");
    intptr_t start = field("MemRegion", "_start");
    intptr_t words = field("MemRegion", "_word_size");
    if (pointer != MISSING && reserved != MISSING && start != MISSING && words != MISSING) {
        intptr_t region = *(const intptr_t *)pointer + reserved;
        heap.start = *(const uintptr_t *)(region + start);
        heap.end = heap.start + sizeof(void *) * *(const size_t *)(region + words);
    }
}

void hotspot_start(JNIEnv *env, uintptr_t own_thread) {
    Loaded library;
    if (real.GetJavaVM(env, &vm) == JNI_OK && loaded_at((const void *)(*vm)->GetEnv, &library)) {
        watch.jvm = loaded_range(&library);
        libjvm = dlopen(library.dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
        find_frames(env, own_thread);
        find_heap();
    }
}

bool hotspot_has_frames(void) {
    return has_frames;
}

JNIEnv *hotspot_env(void) {
    JNIEnv *env;
    return (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) == JNI_OK ? env : NULL;
}

// In any other state the thread runs the JVM's own code, or a critical downcall, and its stack cannot be walked.
uintptr_t hotspot_java_frame(void) {
    intptr_t env = has_frames ? (intptr_t)hotspot_env() : 0;
    return env != 0 && *(const int32_t *)(env + state_from_env) == IN_NATIVE
               ? cpu_stack_pointer(*(const uintptr_t *)(env + frame_from_env))
               : 0;
}

Range hotspot_heap(void) {
    return heap;
}
