#include "fields.h"

#include <stdio.h>
#include <string.h>

enum { MOST_TYPES = 128 };

typedef struct {
    jint count;
    jfieldID *ids;
} Fields;

static void give_back(void *memory) {
    (*jvmti)->Deallocate(jvmti, memory);
}

static Fields fields_of(jclass type) {
    Fields fields = {0, NULL};
    (*jvmti)->GetClassFields(jvmti, type, &fields.count, &fields.ids);
    return fields;
}

static int32_t count_fields(jclass type) {
    Fields fields = fields_of(type);
    give_back(fields.ids);
    return fields.count;
}

int32_t fields_place(jclass type, const char *wanted) {
    Fields fields = fields_of(type);
    int32_t place = -1;
    for (jint i = 0; i < fields.count; i++) {
        char *name = NULL;
        (*jvmti)->GetFieldName(jvmti, type, fields.ids[i], &name, NULL, NULL);
        place = name != NULL && strcmp(name, wanted) == 0 ? i : place;
        give_back(name);
    }
    give_back(fields.ids);
    return place;
}

// A class and its superclasses, and after those their interfaces, each once.
typedef struct {
    jclass all[MOST_TYPES];
    int classes, count;
} Supertypes;

static void add_once(JNIEnv *env, Supertypes *types, jclass type) {
    bool is_new = types->count < MOST_TYPES;
    for (int i = 0; i < types->count && is_new; i++) {
        is_new = !real.IsSameObject(env, types->all[i], type);
    }
    if (is_new) {
        types->all[types->count++] = type;
    } else {
        real.DeleteLocalRef(env, type);
    }
}

// Returns how many fields the interfaces have. The caller pops the local references.
static int32_t list_supertypes(JNIEnv *env, jclass type, Supertypes *types) {
    types->count = 0;
    for (; type != NULL && types->count < MOST_TYPES; type = real.GetSuperclass(env, type)) {
        types->all[types->count++] = type;
    }
    types->classes = types->count;
    int32_t fields = 0;
    for (int i = 0; i < types->count; i++) {
        jint count = 0;
        jclass *direct = NULL;
        (*jvmti)->GetImplementedInterfaces(jvmti, types->all[i], &count, &direct);
        for (jint each = 0; each < count; each++) {
            add_once(env, types, direct[each]);
        }
        give_back(direct);
        fields += i < types->classes ? 0 : count_fields(types->all[i]);
    }
    return fields;
}

int32_t fields_of_interfaces(JNIEnv *env, jclass type) {
    Supertypes types;
    real.PushLocalFrame(env, 2 * MOST_TYPES);
    int32_t fields = list_supertypes(env, type, &types);
    real.PopLocalFrame(env, NULL);
    return fields;
}

void member_describe(jclass type, const char *name, char *text, size_t size) {
    char *signature = NULL;
    (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL);
    snprintf(text, size, "%s%s", signature == NULL ? "L?;" : signature, name == NULL ? "?" : name);
    give_back(signature);
}

void fields_describe(JNIEnv *env, jclass type, int32_t index, char *text, size_t size) {
    Supertypes types;
    real.PushLocalFrame(env, 2 * MOST_TYPES);
    index -= list_supertypes(env, type, &types);
    member_describe(type, NULL, text, size);
    for (int i = types.classes - 1; i >= 0 && index >= 0; i--) {
        Fields fields = fields_of(types.all[i]);
        if (index < fields.count) {
            char *name = NULL;
            (*jvmti)->GetFieldName(jvmti, types.all[i], fields.ids[index], &name, NULL, NULL);
            member_describe(types.all[i], name, text, size);
            give_back(name);
        }
        index -= fields.count;
        give_back(fields.ids);
    }
    real.PopLocalFrame(env, NULL);
}
