// The references between the objects in the Java heap, taken in one pause. An object is known by its JVMTI tag.
#pragma once

#include "../jvm.h"

typedef struct {
    int32_t to, next;
    uint32_t field : 24; // its index, as JVMTI counts them
    uint32_t kind : 7;   // a jvmtiHeapReferenceKind
    uint32_t is_soft : 1;
} Edge;

typedef struct {
    int32_t type; // the node of its class, or 0 if that was loaded during the walk
    int32_t first_edge;
} Node;

typedef struct {
    int32_t node;
    jvmtiHeapReferenceKind kind;
    jmethodID method; // of the frame that has it, or NULL
} Root;

typedef struct {
    jclass type;
    int32_t referent; // for a kind of Reference, the index of that field, and otherwise -1
    bool is_soft;     // that field holds its object for as long as the heap has room
    bool is_lasting;  // it is never unloaded
    bool is_leaf;     // its instances lead nowhere
} HeapClass;

// Index 0 of the nodes and of the edges stands for none. The classes are the nodes from 1 on.
typedef struct {
    jvmtiEnv *tags;
    HeapClass *classes;
    Node *nodes;
    Edge *edges;
    Root *roots;
    int32_t class_count, node_count, edge_count, root_count;
    int32_t node_room, edge_room, root_room;
    int32_t own_thread;
    int64_t bytes_left, deadline;
    bool is_whole; // false if the walk was stopped
} Graph;

// Gives each loaded class its node. Call graph_end whatever this returns.
bool graph_begin(JNIEnv *env, Graph *graph, int64_t most_bytes);

// Returns an object's node, or 0 if there is no room for it.
int32_t graph_node(Graph *graph, jobject object);

// Stops the JVM, and follows all references but the weak ones and the current thread's local ones in native code.
void graph_walk(Graph *graph, int64_t most_nanos);

// Takes the tags away, which are most of its memory.
void graph_forget_objects(Graph *graph);

void graph_end(JNIEnv *env, Graph *graph);
