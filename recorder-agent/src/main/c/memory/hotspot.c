#define _GNU_SOURCE
#include "hotspot.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>

enum { SLOTS = 32, IN_NATIVE = 4, MISSING = -1, THREAD_SIZE = 8192, LARGEST_STEP = 128 << 10 };

static void *libjvm;
static bool has_frames;

// GetEnv reads the JVM's thread-local data, for which the dynamic linker may allocate. For its own signal handlers the
// JVM also keeps each thread's record under this key.
static pthread_key_t thread_key;

// Where a JavaThread has its fields.
static struct { intptr_t env, state, java_sp, java_pc, stack_end, stack_size, references, allocated; } offsets;

// Where a block of local references has its fields. Its slots come first. `outer` leads to the frame that was pushed.
static struct { intptr_t used, next, outer; } in_block;

static const struct JNINativeInterface_ *jni_functions;
static uintptr_t known_class;
static Range heap, compiled_code;
static const uint32_t *collections;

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

// Releases differ in which class declares it.
static intptr_t thread_field(const char *name) {
    intptr_t offset = field("JavaThread", name);
    return offset != MISSING ? offset : field("Thread", name);
}

static bool find_thread_key(uintptr_t own_thread) {
    while (thread_key < PTHREAD_KEYS_MAX && (uintptr_t)pthread_getspecific(thread_key) != own_thread) {
        thread_key++;
    }
    return thread_key < PTHREAD_KEYS_MAX;
}

static void find_frames(const JNIEnv *env, uintptr_t own_thread) {
    intptr_t anchor = thread_field("_anchor");
    intptr_t sp = field("JavaFrameAnchor", "_last_Java_sp"), pc = field("JavaFrameAnchor", "_last_Java_pc");
    offsets.env = (intptr_t)((uintptr_t)env - own_thread);
    offsets.state = thread_field("_thread_state");
    offsets.java_sp = anchor + sp;
    offsets.java_pc = anchor + pc;
    offsets.stack_end = thread_field("_stack_base");
    offsets.stack_size = thread_field("_stack_size");
    jni_functions = *env;
    has_frames = anchor != MISSING && sp != MISSING && pc != MISSING && offsets.state != MISSING &&
                 offsets.stack_end != MISSING && offsets.stack_size != MISSING &&
                 (uintptr_t)offsets.env < THREAD_SIZE && find_thread_key(own_thread);

    // This thread is in a native method, whose Java frame must lie a little way up the stack.
    JavaCall call;
    hotspot_java_call(&call);
    has_frames = range_holds(call.stack, (uintptr_t)&call) && call.sp - (uintptr_t)&call < 16 * PAGE;
}

static void find_heap(void) {
    intptr_t pointer = field("Universe", "_collectedHeap");
    intptr_t reserved = field("CollectedHeap", "_reserved");
    intptr_t start = field("MemRegion", "_start");
    intptr_t words = field("MemRegion", "_word_size");
    intptr_t count = field("CollectedHeap", "_total_collections");
    if (pointer != MISSING && count != MISSING) {
        collections = (const uint32_t *)(*(const intptr_t *)pointer + count);
    }
    if (pointer != MISSING && reserved != MISSING && start != MISSING && words != MISSING) {
        intptr_t region = *(const intptr_t *)pointer + reserved;
        heap.start = *(const uintptr_t *)(region + start);
        heap.end = heap.start + sizeof(void *) * *(const size_t *)(region + words);
    }
}

static void find_compiled_code(void) {
    intptr_t start = field("CodeCache", "_low_bound"), end = field("CodeCache", "_high_bound");
    if (start != MISSING && end != MISSING) {
        compiled_code = (Range){*(const uintptr_t *)start, *(const uintptr_t *)end};
    }
}

// Another agent may have replaced any function of JNI's, but none of JVMTI's.
uintptr_t hotspot_function(void) {
    return (uintptr_t)(*jvmti)->GetVersionNumber;
}

void hotspot_start(JNIEnv *env, uintptr_t own_thread) {
    Loaded library;
    if (loaded_at(hotspot_function(), &library)) {
        libjvm = dlopen(library.path, RTLD_LAZY | RTLD_NOLOAD);
        find_frames(env, own_thread);
        find_heap();
        find_compiled_code();
    }
}

bool hotspot_has_frames(void) {
    return has_frames;
}

JNIEnv *hotspot_env(void) {
    return (JNIEnv *)((char *)pthread_getspecific(thread_key) + offsets.env);
}

static uintptr_t word_at(uintptr_t thread, intptr_t offset) {
    return *(const uintptr_t *)(thread + (uintptr_t)offset);
}

// The collector's threads have smaller records, with no JNIEnv. A record's first word tells its C++ class.
static bool is_java_thread(uintptr_t thread) {
    if (word_at(thread, 0) == LOAD_RELAXED(known_class)) {
        return true;
    }
    uintptr_t env = thread + (uintptr_t)offsets.env;
    if (!range_is_readable((Range){env, env + sizeof env}) || *(JNIEnv *)env != jni_functions) {
        return false;
    }
    STORE_RELAXED(known_class, word_at(thread, 0));
    return true;
}

// A thread's descriptor lies at the end of its stack, and a guard page below it. What can be read from `here` up to
// there is that stack, and not a coroutine's.
static Range stack_so_far(uintptr_t here) {
    Range known = {allocating.stack_start, (uintptr_t)pthread_self()};
    known.start = known.start != 0 ? known.start : known.end;
    Range more = {here / PAGE * PAGE - PAGE, known.start};
    if (more.end - more.start <= LARGEST_STEP && range_is_readable(more)) {
        known.start = allocating.stack_start = more.start;
    }
    return known;
}

void hotspot_java_call(JavaCall *call) {
    *call = (JavaCall){0};
    uintptr_t thread = has_frames ? (uintptr_t)pthread_getspecific(thread_key) : 0;
    // In any other state the thread runs the JVM's own code, or a critical downcall, and its stack cannot be walked.
    if (thread != 0 && is_java_thread(thread) && *(const int32_t *)(thread + (uintptr_t)offsets.state) == IN_NATIVE) {
        call->sp = cpu_stack_pointer(word_at(thread, offsets.java_sp));
        call->pc = word_at(thread, offsets.java_pc);
        call->stack.end = word_at(thread, offsets.stack_end);
        call->stack.start = call->stack.end - word_at(thread, offsets.stack_size);
    }
    // A record may lie where a JavaThread's once did, and so only look like one.
    if (call->sp != 0 && !range_holds(call->stack, call->sp)) {
        *call = (JavaCall){0};
    }
    if (call->stack.end == 0) {
        call->stack = stack_so_far((uintptr_t)call);
    }
}

// It is made of the stack's depth, and of the words in the innermost Java frames that look like return addresses.
OWN_FRAME uint64_t hotspot_hash_of_line(void) {
    enum { MOST_WORDS = 96 };
    JavaCall call;
    hotspot_java_call(&call);
    const uintptr_t *words = (const uintptr_t *)call.sp;
    uint64_t sum = 0, count = call.sp == 0 ? 0 : (call.stack.end - call.sp) / sizeof *words;
    for (size_t i = 0; i < count && i < MOST_WORDS; i++) {
        sum += range_holds(compiled_code, words[i]) ? words[i] : 0;
    }
    return hash_more(scatter(sum), count);
}

uintptr_t *hotspot_find_return_slot(const JavaCall *call, uintptr_t fp) {
    return cpu_find_return_slot(call, fp, (int32_t)offsets.state, watch.jvm);
}

static uintptr_t first_block(void) {
    return word_at((uintptr_t)pthread_getspecific(thread_key), offsets.references);
}

// A deleted reference is 0, or has its low bit set. The blocks after one that is not full are left from earlier calls.
static int64_t references_in(uintptr_t frame) {
    int64_t count = 0;
    int32_t used = SLOTS;
    for (uintptr_t block = frame; block != 0 && used == SLOTS; block = word_at(block, in_block.next)) {
        used = *(const int32_t *)(block + (uintptr_t)in_block.used);
        for (int32_t i = 0; i < used; i++) {
            uintptr_t slot = LOAD_RELAXED(((const uintptr_t *)block)[i]);
            count += slot != 0 && slot % 2 == 0;
        }
    }
    return count;
}

References hotspot_local_references(void) {
    int64_t covered = 0;
    for (uintptr_t frame = first_block(); frame != 0 && (frame = word_at(frame, in_block.outer)) != 0;) {
        covered += references_in(frame) + 1;
    }
    return (References){covered + references_in(first_block()), covered};
}

int64_t hotspot_allocated_bytes(void) {
    return (int64_t)word_at((uintptr_t)pthread_getspecific(thread_key), offsets.allocated);
}

bool hotspot_find_local_references(JNIEnv *env) {
    enum { TRIED = 2 * SLOTS };
    offsets.references = thread_field("_active_handles");
    offsets.allocated = thread_field("_allocated_bytes");
    in_block.used = field("JNIHandleBlock", "_top");
    in_block.next = field("JNIHandleBlock", "_next");
    // The tables leave this one out.
    in_block.outer = in_block.next + 2 * (intptr_t)sizeof(void *);
    if (!has_frames || offsets.references == MISSING || offsets.allocated == MISSING || in_block.next == MISSING ||
        field("JNIHandleBlock", "_handles") != 0 || in_block.used != SLOTS * sizeof(void *)) {
        return false;
    }
    uintptr_t outer = first_block();
    if (real.PushLocalFrame(env, TRIED) != JNI_OK) {
        return false;
    }
    bool works = word_at(first_block(), in_block.outer) == outer;
    int64_t before = works ? hotspot_local_references().all : 0;
    for (int i = 0; i < TRIED; i++) {
        real.NewByteArray(env, 0);
    }
    works = works && hotspot_local_references().all == before + TRIED;
    real.PopLocalFrame(env, NULL);
    return works;
}

uint32_t hotspot_collections(void) {
    return collections == NULL ? 0 : LOAD_RELAXED(*collections);
}

Range hotspot_heap(void) {
    return heap;
}
