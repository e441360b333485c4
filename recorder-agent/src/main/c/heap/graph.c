#include "graph.h"
#include "fields.h"

#include <stdlib.h>
#include <string.h>

enum {
    OBJECT_BYTES = 72, // what the JVM takes for a tag, and the search for its own arrays
    SPARE_REFERENCES = 256,
    STEPS_BETWEEN_CLOCKS = 4096,
};

static bool make_room(Graph *graph, void *array, int32_t count, int32_t *room, size_t size) {
    if (count < *room) {
        return true;
    }
    int32_t more = *room / 2 + 1024;
    graph->bytes_left -= more * (int64_t)size;
    void *larger = graph->bytes_left < 0 ? NULL : realloc(*(void **)array, (size_t)(*room + more) * size);
    if (larger != NULL) {
        *(void **)array = larger;
        *room += more;
    }
    return larger != NULL;
}

static int32_t add_node(Graph *graph) {
    graph->bytes_left -= OBJECT_BYTES;
    if (graph->bytes_left < 0 || !make_room(graph, &graph->nodes, graph->node_count, &graph->node_room, sizeof(Node))) {
        return 0;
    }
    graph->nodes[graph->node_count] = (Node){0, 0};
    return graph->node_count++;
}

int32_t graph_node(Graph *graph, jobject object) {
    jlong tag = 0;
    (*graph->tags)->GetTag(graph->tags, object, &tag);
    if (tag == 0) {
        tag = add_node(graph);
        (*graph->tags)->SetTag(graph->tags, object, tag);
    }
    return (int32_t)tag;
}

static bool is_leaf(jclass type) {
    char *name = NULL;
    (*jvmti)->GetClassSignature(jvmti, type, &name, NULL);
    bool leaf = name != NULL && (strlen(name) == 2 || strcmp(name, "Ljava/lang/String;") == 0 ||
                                 strcmp(name, "Ljava/lang/Integer;") == 0 || strcmp(name, "Ljava/lang/Long;") == 0);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    return leaf;
}

// The boot loader is null, which is an instance of any class.
static bool is_lasting(JNIEnv *env, jclass type, jclass jdks_loader) {
    jobject loader = NULL;
    (*jvmti)->GetClassLoader(jvmti, type, &loader);
    bool lasts = real.IsInstanceOf(env, loader, jdks_loader);
    real.DeleteLocalRef(env, loader);
    return lasts;
}

static void describe_classes(JNIEnv *env, Graph *graph, const jclass *all, jint count) {
    jclass reference = real.FindClass(env, "java/lang/ref/Reference");
    jclass soft = real.FindClass(env, "java/lang/ref/SoftReference");
    jclass jdks_loader = real.FindClass(env, "jdk/internal/loader/BuiltinClassLoader");
    int32_t referent = fields_place(reference, "referent");
    for (jint i = 0; i < count && graph_node(graph, all[i]) == i + 1; i++) {
        graph->classes[++graph->class_count] = (HeapClass){
            all[i], real.IsAssignableFrom(env, all[i], reference) ? fields_of_interfaces(env, all[i]) + referent : -1,
            real.IsAssignableFrom(env, all[i], soft), is_lasting(env, all[i], jdks_loader), is_leaf(all[i])};
    }
}

bool graph_begin(JNIEnv *env, Graph *graph, int64_t most_bytes) {
    *graph = (Graph){.node_count = 1, .edge_count = 1, .bytes_left = most_bytes};
    JavaVM *vm;
    jint count = 0;
    jclass *all = NULL;
    jthread thread;
    // The tags go with their environment.
    if (real.PushLocalFrame(env, SPARE_REFERENCES) != JNI_OK || real.GetJavaVM(env, &vm) != JNI_OK ||
        (*vm)->GetEnv(vm, (void **)&graph->tags, JVMTI_VERSION_1_2) != JNI_OK ||
        (*graph->tags)->AddCapabilities(graph->tags, &(jvmtiCapabilities){.can_tag_objects = 1}) != JVMTI_ERROR_NONE ||
        (*jvmti)->GetCurrentThread(jvmti, &thread) != JVMTI_ERROR_NONE ||
        (*jvmti)->GetLoadedClasses(jvmti, &count, &all) != JVMTI_ERROR_NONE) {
        return false;
    }
    // Only -Xcheck:jni wants to be told.
    real.EnsureLocalCapacity(env, count + SPARE_REFERENCES);
    graph->classes = calloc((size_t)count + 1, sizeof(HeapClass));
    if (graph->classes != NULL) {
        graph->classes[0].referent = -1;
        describe_classes(env, graph, all, count);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)all);
    graph->own_thread = graph_node(graph, thread);
    return graph->class_count == count && graph->own_thread != 0;
}

static bool add_root(Graph *graph, int32_t node, jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info) {
    if (!make_room(graph, &graph->roots, graph->root_count, &graph->root_room, sizeof(Root))) {
        return false;
    }
    graph->roots[graph->root_count++] = (Root){node, kind,
                                               kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL ? info->stack_local.method
                                               : kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL ? info->jni_local.method
                                                                                        : NULL};
    return true;
}

static bool add_edge(Graph *graph, int32_t from, int32_t to, jvmtiHeapReferenceKind kind,
                     const jvmtiHeapReferenceInfo *info, bool is_soft) {
    if (kind == JVMTI_HEAP_REFERENCE_CLASS) {
        graph->nodes[from].type = to <= graph->class_count ? to : 0;
        return true;
    }
    if (!make_room(graph, &graph->edges, graph->edge_count, &graph->edge_room, sizeof(Edge))) {
        return false;
    }
    bool is_field = kind == JVMTI_HEAP_REFERENCE_FIELD || kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD;
    graph->edges[graph->edge_count] =
        (Edge){to, graph->nodes[from].first_edge, is_field ? (uint32_t)info->field.index : 0, kind, is_soft};
    graph->nodes[from].first_edge = graph->edge_count++;
    return true;
}

static const HeapClass *class_of(const Graph *graph, jlong tag) {
    return &graph->classes[tag <= graph->class_count ? tag : 0];
}

static jint JNICALL add_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                                  jlong referrer_class_tag, jlong size UNUSED, jlong *tag, jlong *referrer_tag,
                                  jint length UNUSED, void *context) {
    static unsigned steps;
    Graph *graph = context;
    bool is_referent =
        kind == JVMTI_HEAP_REFERENCE_FIELD && info->field.index == class_of(graph, referrer_class_tag)->referent;
    if ((kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL && info->jni_local.thread_tag == graph->own_thread) ||
        (is_referent && !class_of(graph, referrer_class_tag)->is_soft) ||
        (*tag == 0 && class_of(graph, class_tag)->is_leaf)) {
        return 0;
    }
    if (*tag == 0) {
        *tag = add_node(graph);
    }
    graph->is_whole =
        *tag != 0 && (++steps % STEPS_BETWEEN_CLOCKS != 0 || os_coarse_clock() < graph->deadline) &&
        (referrer_tag == NULL ? add_root(graph, (int32_t)*tag, kind, info)
                              : add_edge(graph, (int32_t)*referrer_tag, (int32_t)*tag, kind, info, is_referent));
    return graph->is_whole ? JVMTI_VISIT_OBJECTS : JVMTI_VISIT_ABORT;
}

void graph_walk(Graph *graph, int64_t most_nanos) {
    graph->deadline = os_coarse_clock() + most_nanos;
    jvmtiHeapCallbacks callbacks = {.heap_reference_callback = add_reference};
    if ((*graph->tags)->FollowReferences(graph->tags, 0, NULL, NULL, &callbacks, graph) != JVMTI_ERROR_NONE) {
        graph->is_whole = false;
    }
}

void graph_forget_objects(Graph *graph) {
    if (graph->tags != NULL) {
        (*graph->tags)->DisposeEnvironment(graph->tags);
        graph->tags = NULL;
    }
}

void graph_end(JNIEnv *env, Graph *graph) {
    graph_forget_objects(graph);
    free(graph->classes);
    free(graph->nodes);
    free(graph->edges);
    free(graph->roots);
    real.PopLocalFrame(env, NULL);
}
