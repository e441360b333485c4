#include "thunks.h"

#include "pool.h"

#include <unistd.h>

Thunk thunks[THUNKS];
static uint32_t thunk_count;
static bool left_out;
static Mutex adding = MUTEX_INITIALIZER;

uintptr_t thunks_add(uintptr_t function) {
    const Library *library = library_at(function);
    // A frame has a return address, which lies after what it stands for.
    NativeFrame frame = {pool_index(&stack_pool, library),
                         library == NULL ? 0 : (uint32_t)(function - library->base + 1)};
    os_lock(&adding);
    uint32_t index = 0;
    while (index < thunk_count &&
           (thunks[index].function != function || thunks[index].frame.library != frame.library)) {
        index++;
    }
    if (index == THUNKS) {
        STORE_RELAXED(left_out, true);
    } else if (index == thunk_count) {
        thunks[thunk_count++] = (Thunk){.function = function, .frame = frame};
    }
    os_unlock(&adding);
    return index == THUNKS ? function : cpu_thunk(index);
}

bool thunks_were_left_out(void) {
    return LOAD_RELAXED(left_out);
}

void thunk_count_call(Thunk *thunk) {
    uint16_t era = LOAD_RELAXED(watch.era), calls = LOAD_RELAXED(thunk->era) == era ? LOAD_RELAXED(thunk->calls) : 0;
    if (calls < UINT8_MAX) {
        STORE_RELAXED(thunk->era, era);
        STORE_RELAXED(thunk->calls, calls + 1);
    }
}

NativeStack *thunk_as_stack(Thunk *thunk) {
    NativeStack *stack = LOAD_ACQUIRE(thunk->as_stack);
    if (stack == NULL && (stack = pool_take(&stack_pool, sizeof *stack)) != NULL) {
        stack->frames[stack->depth++] = thunk->frame;
        stack->users = 1;
        STORE_RELEASE(thunk->as_stack, stack);
    }
    return stack;
}

// Deep inside it, the C library fills caches whose roots may be older than the watch, such as a locale's.
static bool may_be_libcs(const NativeStack *stack) {
    uint32_t runtimes = 0;
    while (runtimes < stack->depth && frame_library(stack->frames[runtimes])->role == ROLE_RUNTIME) {
        runtimes++;
    }
    return runtimes > 1 && range_holds(frame_library(stack->frames[0])->code, (uintptr_t)getpid);
}

int64_t thunks_calls_made(const Block *block) {
    const Thunk *thunk = block->call == NULL ? NULL : block->call->thunk;
    uint32_t owner = block->native_stack->owner.library;
    bool counts = thunk != NULL && block->era != 0 && block->era == LOAD_RELAXED(watch.era) &&
                  block->era == LOAD_RELAXED(thunk->era) && (owner == 0 || owner == thunk->frame.library) &&
                  !may_be_libcs(block->native_stack);
    return counts ? LOAD_RELAXED(thunk->calls) : 0;
}

// The JDK's own natives are trusted. Code that lies in no library has been generated, as JNA's is.
static void JNICALL bind(jvmtiEnv *tools UNUSED, JNIEnv *env UNUSED, jthread thread UNUSED, jmethodID method UNUSED,
                         void *function, void **instead) {
    const Library *library = library_at((uintptr_t)function);
    if (library == NULL || library->role == ROLE_LIBRARY) {
        *instead = (void *)thunks_add((uintptr_t)function);
    }
}

bool thunks_start(void) {
    jvmtiCapabilities wanted = {.can_generate_native_method_bind_events = 1};
    jvmtiEventCallbacks callbacks = {.NativeMethodBind = bind};
    return (*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE &&
           (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
           (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_NATIVE_METHOD_BIND, NULL) ==
               JVMTI_ERROR_NONE;
}
