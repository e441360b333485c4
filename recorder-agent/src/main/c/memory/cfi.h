// Reads a library's unwind tables: the call frame information of DWARF, as .eh_frame has it.
//
// The unwinders of GCC and LLVM cannot serve a hook. They ask the dynamic linker, need kilobytes of stack, and read
// whatever address a frame gives them. This follows only the stack pointer, the frame pointer and the return address,
// which is enough for compiled code.
#pragma once

#include "libraries.h"

typedef enum { FROM_NOWHERE, FROM_SP, FROM_FP } FrameBase;

// How to get from a frame to its caller's.
typedef struct {
    int32_t size;       // from the base to the caller's stack pointer
    int32_t return_at;  // from there to the return address, or 0 if that is still in its register
    int32_t fp_at : 30; // from there to the caller's frame pointer, or 0 if that is still in its register
    uint32_t base : 2;  // FROM_NOWHERE if the stack ends here, or cannot be followed
} FrameRule;

// Finds the rule for one of the library's instructions. It reads nothing outside the library's tables.
void cfi_find_rule(const Library *library, uintptr_t address, FrameRule *rule);
