#include "java_stacks.h"

#include "../frames.h"
#include "pool.h"

#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 72, BUCKET_BITS = 12, INNERMOST = 4 };

static JavaStack *stacks[1 << BUCKET_BITS];
static JavaFrame *frames[1 << BUCKET_BITS];

static uint64_t hash_frame(uint64_t hash, jvmtiFrameInfo raw) {
    return hash_more(hash_more(hash, (uintptr_t)raw.method), (uint64_t)raw.location);
}

// A frame is named while its method is running, since its class may be unloaded later.
static JavaFrame *frame_of(JNIEnv *env, jvmtiFrameInfo raw) {
    JavaFrame **bucket = &frames[hash_frame(0, raw) >> (64 - BUCKET_BITS)];
    for (JavaFrame *frame = LOAD_ACQUIRE(*bucket); frame != NULL; frame = frame->next) {
        if (frame->raw.method == raw.method && frame->raw.location == raw.location) {
            return frame;
        }
    }
    Frame names;
    char line[4 * NAME] = "";
    if (frame_resolve(env, raw, &names)) {
        snprintf(line, sizeof line, FRAME_LINE, names.type, names.method, names.file, names.line);
    }
    JavaFrame *frame = pool_take(&stack_pool, sizeof *frame + strlen(line) + 1);
    if (frame != NULL) {
        frame->raw = raw;
        strcpy(frame->line, line);
        PUBLISH(*bucket, frame);
    }
    return frame;
}

static bool has_cleaner(jclass type) {
    jint count = 0;
    jfieldID *fields = NULL;
    bool found = false;
    (*jvmti)->GetClassFields(jvmti, type, &count, &fields);
    for (jint i = 0; i < count && !found; i++) {
        char *signature = NULL;
        (*jvmti)->GetFieldName(jvmti, type, fields[i], NULL, &signature, NULL);
        found = signature != NULL && strstr(signature, "/Cleaner") != NULL;
        (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)fields);
    return found;
}

static bool has_finalizer(jclass type) {
    jint count = 0;
    jmethodID *methods = NULL;
    bool found = false;
    (*jvmti)->GetClassMethods(jvmti, type, &count, &methods);
    for (jint i = 0; i < count && !found; i++) {
        char *name = NULL;
        (*jvmti)->GetMethodName(jvmti, methods[i], &name, NULL, NULL);
        found = name != NULL && strcmp(name, "finalize") == 0;
        (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)methods);
    return found;
}

static bool cleans_up(JNIEnv *env, JavaFrame *frame) {
    jclass type;
    if (LOAD_RELAXED(frame->cleans_up) == 0 &&
        (*jvmti)->GetMethodDeclaringClass(jvmti, frame->raw.method, &type) == JVMTI_ERROR_NONE) {
        STORE_RELAXED(frame->cleans_up, has_cleaner(type) || has_finalizer(type) ? 1 : -1);
        real.DeleteLocalRef(env, type);
    }
    return LOAD_RELAXED(frame->cleans_up) > 0;
}

static bool starts_with(const JavaFrame *frame, const char *text) {
    return strncmp(frame->line, text, strlen(text)) == 0;
}

static JavaStack *add_stack(JNIEnv *env, const jvmtiFrameInfo *raw, jint depth, uint64_t hash) {
    JavaStack *stack = pool_take(&stack_pool, sizeof *stack + (size_t)depth * sizeof(JavaFrame *));
    for (jint i = 0, outside_jdk = 0; stack != NULL && i < depth; i++) {
        JavaFrame *frame = frame_of(env, raw[i]);
        if (frame == NULL) {
            return NULL;
        }
        bool in_jdk = frame->line[0] == 0 || starts_with(frame, "java.") || starts_with(frame, "jdk.") ||
                      starts_with(frame, "sun.");
        stack->collectable |= !in_jdk && outside_jdk++ < INNERMOST && cleans_up(env, frame);
        stack->in_direct_buffer |= outside_jdk == 0 && starts_with(frame, "java.nio.DirectByteBuffer\t<init>\t");
        stack->in_buffer_cleaner |= starts_with(frame, "java.nio.DirectByteBuffer$Deallocator\t");
        stack->frames[i] = frame;
    }
    if (stack != NULL) {
        stack->hash = hash;
        stack->depth = depth;
        PUBLISH(stacks[hash >> (64 - BUCKET_BITS)], stack);
    }
    return stack;
}

JavaStack *java_stack_take(JNIEnv *env) {
    jvmtiFrameInfo raw[MAX_DEPTH];
    jint depth;
    if ((*jvmti)->GetStackTrace(jvmti, NULL, 0, MAX_DEPTH, raw, &depth) != JVMTI_ERROR_NONE || depth == 0) {
        return NULL;
    }
    uint64_t hash = 0;
    for (jint i = 0; i < depth; i++) {
        hash = hash_frame(hash, raw[i]);
    }
    for (JavaStack *stack = LOAD_ACQUIRE(stacks[hash >> (64 - BUCKET_BITS)]); stack != NULL; stack = stack->next) {
        if (stack->hash == hash) {
            return stack;
        }
    }
    return add_stack(env, raw, depth, hash);
}
