// The native method of io.nativescope.holders.HolderSearch: the shortest paths from roots to some objects.
#include "../arrays.h"
#include "fields.h"
#include "graph.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_STEPS = 48, STEP_BYTES = 512 };

// How the search came to a node: from `parent`, by an edge or else as its class. A root's `parent` is ROOT, and its
// `edge` is then its index among the roots, or -1 for a class.
typedef struct {
    int32_t parent, edge;
} Way;

enum { UNSEEN = 0, ROOT = -1 };

typedef struct {
    const Graph *graph;
    Way *ways;
    int32_t *queue;
    int32_t done, queued;
} Search;

static void reach(Search *search, int32_t node, Way way) {
    if (node != 0 && search->ways[node].parent == UNSEEN) {
        search->ways[node] = way;
        search->queue[search->queued++] = node;
    }
}

static void spread(Search *search, bool through_soft) {
    const Graph *graph = search->graph;
    while (search->done < search->queued) {
        int32_t node = search->queue[search->done++];
        for (int32_t edge = graph->nodes[node].first_edge; edge != 0; edge = graph->edges[edge].next) {
            reach(search, through_soft || !graph->edges[edge].is_soft ? graph->edges[edge].to : 0, (Way){node, edge});
        }
        reach(search, graph->nodes[node].type, (Way){node, 0});
    }
}

// A static field says most, and a local variable least, since it may only be passing by. A soft reference
// counts only where there is no other path. For a class loader its own classes are no roots.
static void search_from_roots(Search *search, bool for_loaders) {
    const Graph *graph = search->graph;
    memset(search->ways, 0, (size_t)graph->node_count * sizeof(Way));
    search->done = search->queued = 0;
    for (int32_t type = 1; type <= graph->class_count; type++) {
        bool is_root = graph->nodes[type].first_edge != 0 && (!for_loaders || graph->classes[type].is_lasting);
        reach(search, is_root ? type : 0, (Way){ROOT, -1});
    }
    spread(search, false);
    for (int locals = 0; locals <= 1; locals++) {
        for (int32_t i = 0; i < graph->root_count; i++) {
            reach(search, (graph->roots[i].method != NULL) == locals ? graph->roots[i].node : 0, (Way){ROOT, i});
        }
        spread(search, false);
    }
    search->done = 0;
    spread(search, true);
}

static void describe_root(JNIEnv *env, const Root *root, char *text) {
    jclass type;
    char *name = NULL;
    if (root->method != NULL && (*jvmti)->GetMethodDeclaringClass(jvmti, root->method, &type) == JVMTI_ERROR_NONE) {
        (*jvmti)->GetMethodName(jvmti, root->method, &name, NULL, NULL);
        text[0] = 'v';
        member_describe(type, name, text + 1, STEP_BYTES - 1);
        (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
        real.DeleteLocalRef(env, type);
    } else if (root->kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL || root->kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL) {
        strcpy(text, "n");
    }
}

// The text stays empty for a step that has no name, such as an array's element.
static void describe_step(JNIEnv *env, const Graph *graph, Way way, char *text) {
    text[0] = 0;
    if (way.parent == ROOT) {
        if (way.edge >= 0) {
            describe_root(env, &graph->roots[way.edge], text);
        }
        return;
    }
    unsigned kind = way.edge == 0 ? JVMTI_HEAP_REFERENCE_CLASS : graph->edges[way.edge].kind;
    int32_t type = kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD ? way.parent : graph->nodes[way.parent].type;
    if (type == 0 || type > graph->class_count) {
        return;
    }
    if (kind == JVMTI_HEAP_REFERENCE_FIELD || kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD) {
        text[0] = kind == JVMTI_HEAP_REFERENCE_FIELD ? 'f' : 's';
        fields_describe(env, graph->classes[type].type, graph->edges[way.edge].field, text + 1, STEP_BYTES - 1);
    } else if (kind == JVMTI_HEAP_REFERENCE_CLASS) {
        text[0] = 'f';
        member_describe(graph->classes[type].type, "class", text + 1, STEP_BYTES - 1);
    }
}

// As in a linked list.
static bool repeats(const Graph *graph, Way way, Way before) {
    return way.parent != ROOT && before.parent != ROOT &&
           graph->nodes[way.parent].type == graph->nodes[before.parent].type && way.edge != 0 && before.edge != 0 &&
           graph->edges[way.edge].kind == graph->edges[before.edge].kind &&
           graph->edges[way.edge].field == graph->edges[before.edge].field;
}

// From the object towards the root. Of a path that is too long, it has the two ends.
static jbyteArray describe_path(JNIEnv *env, const Search *search, int32_t node) {
    enum { HALF = MOST_STEPS / 2 };
    Way steps[MOST_STEPS];
    int count = 0;
    for (Way before = {ROOT, 0}; node != ROOT; before = search->ways[node], node = before.parent) {
        if (!repeats(search->graph, search->ways[node], before)) {
            if (count == MOST_STEPS) {
                memmove(&steps[HALF], &steps[HALF + 1], (size_t)(--count - HALF) * sizeof *steps);
            }
            steps[count++] = search->ways[node];
        }
    }
    char text[MOST_STEPS * STEP_BYTES + 1], *end = text;
    for (int i = 0; i < count; i++) {
        describe_step(env, search->graph, steps[i], end);
        end += strlen(end);
        *end++ = '\n';
    }
    *end = 0;
    return java_bytes(env, text);
}

typedef struct {
    int32_t node;
    bool is_loader;
} Target;

static void describe_some_paths(JNIEnv *env, Search *search, const Target *targets, jobjectArray paths, bool loaders) {
    bool has_searched = false;
    for (jsize i = 0, count = real.GetArrayLength(env, paths); i < count && !real.ExceptionCheck(env); i++) {
        if (targets[i].is_loader != loaders) {
            continue;
        }
        if (!has_searched) {
            search_from_roots(search, loaders);
            has_searched = true;
        }
        bool is_held = targets[i].node != 0 && search->ways[targets[i].node].parent != UNSEEN;
        jbyteArray path = is_held                   ? describe_path(env, search, targets[i].node)
                          : search->graph->is_whole ? java_bytes(env, "")
                                                    : NULL;
        if (path != NULL) {
            real.SetObjectArrayElement(env, paths, i, path);
            real.DeleteLocalRef(env, path);
        }
    }
}

static void describe_paths(JNIEnv *env, const Graph *graph, const Target *targets, jobjectArray paths) {
    Search search = {graph, malloc((size_t)graph->node_count * sizeof(Way)),
                     malloc((size_t)graph->node_count * sizeof(int32_t)), 0, 0};
    for (int loaders = 0; loaders <= 1 && search.ways != NULL && search.queue != NULL && !real.ExceptionCheck(env);
         loaders++) {
        describe_some_paths(env, &search, targets, paths, loaders);
    }
    free(search.ways);
    free(search.queue);
}

// A target stays 0 if it has been collected.
static bool tag_targets(JNIEnv *env, Graph *graph, jobjectArray references, Target *targets, jsize count) {
    jfieldID referent =
        real.GetFieldID(env, real.FindClass(env, "java/lang/ref/Reference"), "referent", "Ljava/lang/Object;");
    jclass loader = real.FindClass(env, "java/lang/ClassLoader");
    bool has_room = referent != NULL;
    for (jsize i = 0; i < count && has_room; i++) {
        jobject reference = real.GetObjectArrayElement(env, references, i);
        jobject object = real.GetObjectField(env, reference, referent);
        has_room = object == NULL || (targets[i].node = graph_node(graph, object)) != 0;
        targets[i].is_loader = object != NULL && real.IsInstanceOf(env, object, loader);
        real.DeleteLocalRef(env, object);
        real.DeleteLocalRef(env, reference);
    }
    return has_room;
}

JNIEXPORT void JNICALL Java_io_nativescope_holders_HolderSearch_findPaths(JNIEnv *env, jclass type UNUSED,
                                                                          jobjectArray references, jobjectArray paths,
                                                                          jlong most_nanos, jlong most_bytes) {
    Graph graph;
    jsize count = real.GetArrayLength(env, references);
    Target *targets = calloc((size_t)count, sizeof *targets);
    if (graph_begin(env, &graph, most_bytes) && targets != NULL &&
        tag_targets(env, &graph, references, targets, count)) {
        graph_walk(&graph, most_nanos);
        graph_forget_objects(&graph);
        describe_paths(env, &graph, targets, paths);
    }
    graph_end(env, &graph);
    free(targets);
}
