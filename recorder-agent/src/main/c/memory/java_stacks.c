// Hooks only count a stack's users down. The thread that adds a new stack removes some that have none, under the lock.
#include "java_stacks.h"

#include "../frames.h"
#include "classes.h"
#include "pool.h"

#include <stdio.h>
#include <string.h>

enum { BUCKET_BITS = 12, INNERMOST = 4, SWEPT_BUCKETS = 256, SWEPT_STACKS = 2 };

typedef struct JavaFrame {
    struct JavaFrame *next;
    jvmtiFrameInfo raw;
    int32_t users;
    int8_t habits; // of its class, or -1 if nobody has looked
    char line[];
} JavaFrame;

// Its holder never calls the JVM, and waits for nothing.
static Mutex mutex = MUTEX_INITIALIZER;
static JavaStack *stacks[1 << BUCKET_BITS];
static JavaFrame *frames[1 << BUCKET_BITS];
static int64_t bytes_in_use;

// Most frames fit the smallest size, and a stack fits the second.
static Spares spares[] = {
    {&stack_pool, 160, 0}, {&stack_pool, sizeof(JavaStack), 0}, {&stack_pool, sizeof(JavaFrame) + 4 * NAME, 0}};

static Spares *spares_for(size_t size) {
    return &spares[(size > spares[0].size) + (size > spares[1].size)];
}

static void *take_room(size_t size) {
    void *record = spares_take(spares_for(size));
    if (record == NULL) {
        STORE_RELAXED(watch.refused_stack, true);
    } else {
        __atomic_add_fetch(&bytes_in_use, (int64_t)spares_for(size)->size, __ATOMIC_RELAXED);
    }
    return record;
}

static void give_room(void *record, size_t size) {
    __atomic_sub_fetch(&bytes_in_use, (int64_t)spares_for(size)->size, __ATOMIC_RELAXED);
    spares_give(spares_for(size), record);
}

bool java_stacks_are_crowded(void) {
    return LOAD_RELAXED(bytes_in_use) > stack_pool.limit / 2 ||
           LOAD_RELAXED(stack_pool.used) > stack_pool.limit / 4 * 3;
}

static uint64_t hash_frame(uint64_t hash, jvmtiFrameInfo raw) {
    return hash_more(hash_more(hash, (uintptr_t)raw.method), (uint64_t)raw.location);
}

// Returns the link to the frame, or the empty one at the end of its bucket.
static JavaFrame **link_to_frame(jvmtiFrameInfo raw) {
    JavaFrame **link = &frames[hash_frame(0, raw) >> (64 - BUCKET_BITS)];
    while (*link != NULL && ((*link)->raw.method != raw.method || (*link)->raw.location != raw.location)) {
        link = &(*link)->next;
    }
    return link;
}

// Returns the frame with one more user. One that is not known is added if its line is given.
static JavaFrame *share_frame(jvmtiFrameInfo raw, const char *line) {
    os_lock(&mutex);
    JavaFrame **link = link_to_frame(raw), *frame = *link;
    if (frame == NULL && line != NULL && (frame = take_room(sizeof *frame + strlen(line) + 1)) != NULL) {
        *frame = (JavaFrame){.raw = raw, .habits = -1};
        strcpy(frame->line, line);
        *link = frame;
    }
    if (frame != NULL) {
        frame->users++;
    }
    os_unlock(&mutex);
    return frame;
}

// A frame is named while its method is running, since its class may be unloaded later.
static JavaFrame *frame_of(JNIEnv *env, jvmtiFrameInfo raw) {
    JavaFrame *frame = share_frame(raw, NULL);
    if (frame != NULL) {
        return frame;
    }
    Frame names;
    char line[4 * NAME] = "";
    if (frame_resolve(env, raw, &names)) {
        snprintf(line, sizeof line, FRAME_LINE, names.type, names.method, names.file, names.line);
    }
    return share_frame(raw, line);
}

const char *java_stack_line(const JavaStack *stack, jint index) {
    return ((const JavaFrame *)pool_record(&stack_pool, stack->frames[index]))->line;
}

// Call it under the lock, for a stack that is in no bucket.
static void discard(JavaStack *stack) {
    for (jint i = 0; i < stack->depth; i++) {
        JavaFrame *frame = pool_record(&stack_pool, stack->frames[i]);
        if (--frame->users == 0) {
            *link_to_frame(frame->raw) = frame->next;
            give_room(frame, sizeof *frame + strlen(frame->line) + 1);
        }
    }
    give_room(stack, sizeof *stack);
}

// A stack that is not used just now often comes again, so those stay while there is much room.
static void sweep(void) {
    static size_t next;
    bool is_roomy =
        LOAD_RELAXED(bytes_in_use) < stack_pool.limit / 4 && LOAD_RELAXED(stack_pool.used) < stack_pool.limit / 8 * 7;
    for (int buckets = 0, swept = 0; !is_roomy && buckets < SWEPT_BUCKETS && swept < SWEPT_STACKS; buckets++) {
        for (JavaStack **link = &stacks[next++ % (1 << BUCKET_BITS)], *stack; (stack = *link) != NULL;) {
            if (LOAD_ACQUIRE(stack->users) == 0 && !LOAD_RELAXED(stack->frees_unseen)) {
                *link = stack->next;
                discard(stack);
                swept++;
            } else {
                link = &stack->next;
            }
        }
    }
}

static bool starts_with(const JavaFrame *frame, const char *text) {
    return strncmp(frame->line, text, strlen(text)) == 0;
}

// The threads of the JDK, of JNA and of JavaCPP that free what the collector has found.
static bool is_cleaners(const JavaFrame *frame) {
    return starts_with(frame, "java.lang.ref.Finalizer\t") || starts_with(frame, "jdk.internal.ref.CleanerImpl\t") ||
           strstr(frame->line, "$CleanerThread\t") != NULL || strstr(frame->line, "$DeallocatorThread\t") != NULL;
}

static void add_habits(JNIEnv *env, JavaStack *stack, JavaFrame *frame) {
    if (LOAD_RELAXED(frame->habits) < 0) {
        STORE_RELAXED(frame->habits, (int8_t)class_habits(env, frame->raw.method));
    }
    int8_t habits = LOAD_RELAXED(frame->habits);
    stack->collectable |= (habits & CLEANS_UP) != 0;
    stack->releasable |= habits == (CLEANS_UP | HAS_RELEASE);
    stack->can_release |= (habits & HAS_RELEASE) != 0;
}

static JavaStack *share_stack(uint64_t hash) {
    JavaStack *stack = stacks[hash >> (64 - BUCKET_BITS)];
    while (stack != NULL && stack->hash != hash) {
        stack = stack->next;
    }
    return java_stack_share(stack);
}

static JavaStack *add_stack(JNIEnv *env, const jvmtiFrameInfo *raw, jint depth, uint64_t hash) {
    JavaStack *stack = take_room(sizeof *stack);
    if (stack == NULL) {
        return NULL;
    }
    *stack = (JavaStack){.hash = hash, .users = 1};
    JavaFrame *frame;
    for (jint outside_jdk = 0; stack->depth < depth && (frame = frame_of(env, raw[stack->depth])) != NULL;) {
        bool in_jdk = frame->line[0] == 0 || starts_with(frame, "java.") || starts_with(frame, "jdk.") ||
                      starts_with(frame, "sun.");
        if (!in_jdk && outside_jdk++ < INNERMOST) {
            add_habits(env, stack, frame);
        }
        stack->in_cleaner |= is_cleaners(frame);
        stack->in_direct_buffer |= outside_jdk == 0 && starts_with(frame, "java.nio.DirectByteBuffer\t<init>\t");
        stack->in_buffer_cleaner |= starts_with(frame, "java.nio.DirectByteBuffer$Deallocator\t");
        stack->frames[stack->depth++] = pool_index(&stack_pool, frame);
    }
    os_lock(&mutex);
    // Another thread may have added the same one meanwhile.
    JavaStack *kept = share_stack(hash);
    if (kept == NULL && stack->depth == depth) {
        stack->next = stacks[hash >> (64 - BUCKET_BITS)];
        kept = stacks[hash >> (64 - BUCKET_BITS)] = stack;
    } else {
        discard(stack);
    }
    os_unlock(&mutex);
    return kept;
}

JavaStack *java_stack_take(JNIEnv *env) {
    jvmtiFrameInfo raw[JAVA_FRAMES];
    jint depth;
    if ((*jvmti)->GetStackTrace(jvmti, NULL, 0, JAVA_FRAMES, raw, &depth) != JVMTI_ERROR_NONE || depth == 0) {
        return NULL;
    }
    uint64_t hash = 0;
    for (jint i = 0; i < depth; i++) {
        hash = hash_frame(hash, raw[i]) | 1;
    }
    os_lock(&mutex);
    JavaStack *stack = share_stack(hash);
    if (stack == NULL) {
        sweep();
    }
    os_unlock(&mutex);
    return stack != NULL ? stack : add_stack(env, raw, depth, hash);
}
