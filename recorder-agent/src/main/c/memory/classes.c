#include "classes.h"

#include <string.h>

enum { PRIVATE = 2, PROTECTED = 4, STATIC = 8 };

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

static bool is_release(const char *name) {
    static const char *const names[] = {"close", "deallocate", "delete", "destroy", "dispose", "free", "release"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(name, names[i]) == 0) {
            return true;
        }
    }
    return false;
}

static uint8_t habit_of_method(jmethodID method) {
    jint modifiers = STATIC;
    char *name = NULL, *signature = NULL;
    (*jvmti)->GetMethodModifiers(jvmti, method, &modifiers);
    if ((modifiers & (STATIC | PRIVATE)) != 0 ||
        (*jvmti)->GetMethodName(jvmti, method, &name, &signature, NULL) != JVMTI_ERROR_NONE) {
        return 0;
    }
    uint8_t habit = signature[1] != ')'                                ? 0
                    : strcmp(name, "finalize") == 0                    ? CLEANS_UP
                    : (modifiers & PROTECTED) == 0 && is_release(name) ? HAS_RELEASE
                                                                       : 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return habit;
}

static uint8_t habits_of_methods(jclass type) {
    jint count = 0;
    jmethodID *methods = NULL;
    uint8_t habits = 0;
    (*jvmti)->GetClassMethods(jvmti, type, &count, &methods);
    for (jint i = 0; i < count; i++) {
        habits |= habit_of_method(methods[i]);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)methods);
    return habits;
}

uint8_t class_habits(JNIEnv *env, jmethodID method) {
    jclass type;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, method, &type) != JVMTI_ERROR_NONE) {
        return 0;
    }
    uint8_t habits = habits_of_methods(type) | (has_cleaner(type) ? CLEANS_UP : 0);
    // An exception may be pending, and -Xcheck:jni would then complain of the question.
    while (type != NULL) {
        jclass parent = (habits & HAS_RELEASE) != 0 || settings.jvm_checks ? NULL : real.GetSuperclass(env, type);
        habits |= parent == NULL ? 0 : habits_of_methods(parent) & HAS_RELEASE;
        real.DeleteLocalRef(env, type);
        type = parent;
    }
    return habits;
}
