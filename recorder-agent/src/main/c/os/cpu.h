// All that the hooks on the allocator need to know of the processor, which is an x86-64 or an arm64.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <unwind.h>

#ifdef __x86_64__
#define PAGE ((size_t)4096)
#else
#include <sys/auxv.h>
// Kernels for arm64 have pages of 4, 16 or 64 kB.
#define PAGE ((size_t)getauxval(AT_PAGESZ))
#endif

// Whether an ELF relocation of this type stores a function's address.
bool cpu_relocates_address(uint32_t type);

// The stack pointer at a call from Java, given what HotSpot has noted of it.
uintptr_t cpu_stack_pointer(uintptr_t last_java_sp);

// Where the function that this frame has called keeps its return address, or NULL if that is not known.
uintptr_t *cpu_return_slot(struct _Unwind_Context *frame);

// The address in such a slot, without the signature that arm64 may have given it.
uintptr_t cpu_return_address(const uintptr_t *slot);

// A processor with a shadow stack refuses a changed return address.
bool cpu_can_divert_returns(void);

// Has a function return through diverted_return. `stack_pointer` is its caller's. Returns false if it cannot.
bool cpu_divert_return(uintptr_t *slot, uintptr_t stack_pointer);

// Keeps the registers that can hold a result, and goes on at what call_returned returns. Unwinders stop here.
void diverted_return(void);
uintptr_t call_returned(uintptr_t stack_pointer);

// Returns when every thread is sure to see what the caller has written, though it reads with no barrier of its own.
void cpu_publish_to_all_threads(void);
