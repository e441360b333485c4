// A walk of the heap names a field by an index. It counts the fields of all the class's interfaces first, and then
// those of each class from Object downwards.
#pragma once

#include "../jvm.h"

// The place of a field among those that its own class declares, or -1.
int32_t fields_place(jclass type, const char *name);

int32_t fields_of_interfaces(JNIEnv *env, jclass type);

// Writes the signature of the class that declares a field, and the field's name after it.
void fields_describe(JNIEnv *env, jclass type, int32_t index, char *text, size_t size);

// Writes the signature of a class, and then the name of a member.
void member_describe(jclass type, const char *name, char *text, size_t size);
