#include "frames.h"

#include <stdio.h>
#include <string.h>

enum { NATIVE_LINE = -2 };

static void keep(char *copy, char *name) {
    snprintf(copy, NAME, "%s", name == NULL ? "" : name);
    for (; *copy != 0; copy++) {
        *copy = (unsigned char)*copy < ' ' ? '?' : *copy == '/' ? '.' : *copy;
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
}

static int line_of(jvmtiFrameInfo frame) {
    jint count = 0;
    jvmtiLineNumberEntry *table = NULL;
    int line = frame.location < 0 ? NATIVE_LINE : -1;
    if (frame.location >= 0 && (*jvmti)->GetLineNumberTable(jvmti, frame.method, &count, &table) == JVMTI_ERROR_NONE) {
        jlocation best = -1;
        for (jint i = 0; i < count; i++) {
            if (table[i].start_location <= frame.location && table[i].start_location > best) {
                best = table[i].start_location;
                line = table[i].line_number;
            }
        }
        (*jvmti)->Deallocate(jvmti, (unsigned char *)table);
    }
    return line;
}

bool frame_resolve(JNIEnv *env, jvmtiFrameInfo raw, Frame *frame) {
    jclass type = NULL;
    char *signature = NULL, *method = NULL, *file = NULL;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, raw.method, &type) != JVMTI_ERROR_NONE) {
        return false;
    }
    (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL);
    (*jvmti)->GetMethodName(jvmti, raw.method, &method, NULL, NULL);
    (*jvmti)->GetSourceFileName(jvmti, type, &file);
    frame->line = line_of(raw);
    real.DeleteLocalRef(env, type);

    // Only the hidden classes behind lambdas have a dot in their signature, and stack traces leave those out.
    bool shown = signature != NULL && strchr(signature, '.') == NULL;
    if (signature != NULL) {
        memmove(signature, signature + 1, strlen(signature));
        signature[strcspn(signature, ";")] = 0;
    }
    keep(frame->type, signature);
    keep(frame->method, method);
    keep(frame->file, file);
    return shown;
}
