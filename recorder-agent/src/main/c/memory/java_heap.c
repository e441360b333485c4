#include "java_heap.h"

static jint JNICALL visit_field(jvmtiHeapReferenceKind kind UNUSED, const jvmtiHeapReferenceInfo *field UNUSED,
                                jlong class_tag UNUSED, jlong *tag UNUSED, jvalue value, jvmtiPrimitiveType type,
                                void *context) {
    if (type != JVMTI_PRIMITIVE_TYPE_LONG) {
        return 0;
    }
    const WordReader *reader = context;
    reader->follow((uintptr_t)value.j);
    return reader->is_done() ? JVMTI_VISIT_ABORT : 0;
}

// A byte array may be a heap buffer, which stores its longs with the high byte first unless it is told otherwise.
static jint JNICALL visit_array(jlong class_tag UNUSED, jlong size UNUSED, jlong *tag UNUSED, jint length,
                                jvmtiPrimitiveType type, const void *elements, void *context) {
    const WordReader *reader = context;
    jint words = type == JVMTI_PRIMITIVE_TYPE_LONG ? length : type == JVMTI_PRIMITIVE_TYPE_BYTE ? length / 8 : 0;
    for (jint i = 0; i < words; i++) {
        reader->follow(((const uintptr_t *)elements)[i]);
        if (type == JVMTI_PRIMITIVE_TYPE_BYTE) {
            reader->follow(__builtin_bswap64(((const uintptr_t *)elements)[i]));
        }
    }
    return reader->is_done() ? JVMTI_VISIT_ABORT : 0;
}

bool java_heap_read_words(const WordReader *reader) {
    jvmtiHeapCallbacks callbacks = {.primitive_field_callback = visit_field,
                                    .array_primitive_value_callback = visit_array};
    return (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_tag_objects = 1}) == JVMTI_ERROR_NONE &&
           (*jvmti)->FollowReferences(jvmti, 0, NULL, NULL, &callbacks, reader) == JVMTI_ERROR_NONE;
}

static jint JNICALL tag_instance(jlong class_tag UNUSED, jlong size UNUSED, jlong *tag, jint length UNUSED,
                                 void *context UNUSED) {
    *tag = 1;
    return 0;
}

jobjectArray java_heap_instances(JNIEnv *env, jclass type) {
    jint count = 0;
    jobject *found = NULL;
    if ((*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_tag_objects = 1}) != JVMTI_ERROR_NONE ||
        (*jvmti)->IterateThroughHeap(jvmti, 0, type, &(jvmtiHeapCallbacks){.heap_iteration_callback = tag_instance},
                                     NULL) != JVMTI_ERROR_NONE ||
        (*jvmti)->GetObjectsWithTags(jvmti, 1, &(jlong){1}, &count, &found, NULL) != JVMTI_ERROR_NONE) {
        return NULL;
    }
    jobjectArray all = real.NewObjectArray(env, count, type, NULL);
    for (jint i = 0; i < count; i++) {
        if (all != NULL) {
            real.SetObjectArrayElement(env, all, i, found[i]);
        }
        (*jvmti)->SetTag(jvmti, found[i], 0);
        real.DeleteLocalRef(env, found[i]);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)found);
    return all;
}
