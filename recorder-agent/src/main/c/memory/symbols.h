// The names of native functions. It is also Linux's os_symbol.
#pragma once

#include "native_stacks.h"

// Keeps hold of the symbols in a library's file. Libraries that come out of a jar are deleted once they are loaded.
void symbols_keep(const char *path);

// Writes one line for each frame, from the owner outwards: the library, the function or nothing, and the offset in the
// library, between tabs. Where the library changes, its build and its path follow, as in NativeStackEvent.java.
void symbols_describe(const NativeStack *native_stack, char *text, size_t size);

const char *symbols_library_name(const char *path);
