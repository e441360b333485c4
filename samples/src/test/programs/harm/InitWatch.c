// A JVMTI agent that prints each static initialiser which runs under nativescope's code on an application thread.
#include <jvmti.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FRAMES = 512 };

static bool starts(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void JNICALL prepared(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass type) {
    (void)env;
    (void)thread;
    jint count = 0;
    jmethodID *methods;
    (*jvmti)->GetClassMethods(jvmti, type, &count, &methods);
    for (jint i = 0; i < count; i++) {
        char *name;
        if ((*jvmti)->GetMethodName(jvmti, methods[i], &name, NULL, NULL) == JVMTI_ERROR_NONE) {
            if (strcmp(name, "<clinit>") == 0) {
                (*jvmti)->SetBreakpoint(jvmti, methods[i], 0);
            }
            (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
        }
    }
}

static void JNICALL started(jvmtiEnv *jvmti, JNIEnv *env, jthread thread) {
    jint count = 0;
    jclass *types;
    (*jvmti)->GetLoadedClasses(jvmti, &count, &types);
    for (jint i = 0; i < count; i++) {
        prepared(jvmti, env, thread, types[i]);
    }
}

static const char *class_of(jvmtiEnv *jvmti, JNIEnv *env, jmethodID method) {
    jclass type;
    char *signature = "";
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, method, &type) == JVMTI_ERROR_NONE) {
        (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL);
        (*env)->DeleteLocalRef(env, type);
    }
    return signature;
}

static void JNICALL initialising(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jmethodID method, jlocation at) {
    (void)at;
    jvmtiThreadInfo info;
    jvmtiFrameInfo frames[MAX_FRAMES];
    jint depth = 0;
    const char *type = class_of(jvmti, env, method), *hook = NULL;
    // The JVM makes a hidden class, whose name has a dot, afresh if its initialiser fails.
    if (strchr(type, '.') != NULL || (*jvmti)->GetThreadInfo(jvmti, thread, &info) != JVMTI_ERROR_NONE ||
        starts(info.name, "nativescope") || starts(info.name, "JFR ")) {
        return;
    }
    (*jvmti)->GetStackTrace(jvmti, thread, 0, MAX_FRAMES, frames, &depth);
    for (jint i = 0; i < depth; i++) {
        const char *caller = class_of(jvmti, env, frames[i].method);
        if (starts(caller, "Lio/nativescope/agent/Entry;")) {
            return;
        }
        bool is_agents = starts(caller, "Lio/nativescope/") || starts(caller, "Ljava/nativescope/");
        hook = is_agents && (hook == NULL || hook == type) ? i == 0 ? type : caller : hook;
    }
    fprintf(stderr, hook == NULL ? "application initialised %s\n" : "agent initialised %s under %s\n", type, hook);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)options;
    (void)reserved;
    jvmtiEnv *jvmti;
    jvmtiCapabilities wanted = {.can_generate_breakpoint_events = 1};
    jvmtiEventCallbacks callbacks = {.VMInit = started, .ClassPrepare = prepared, .Breakpoint = initialising};
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    (*jvmti)->AddCapabilities(jvmti, &wanted);
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, NULL);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_BREAKPOINT, NULL);
    return JNI_OK;
}
