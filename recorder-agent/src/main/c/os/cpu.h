// All that the hooks on the allocator need to know of the processor, which is an x86-64 or an arm64.
#pragma once

#include "loaded.h"

// DWARF's numbers for the stack pointer and the frame pointer, and how many registers pass whole numbers.
#ifdef __x86_64__
#define PAGE ((size_t)4096)
enum { DWARF_SP = 7, DWARF_FP = 6, ARGUMENT_REGISTERS = 6 };
#else
#include <sys/auxv.h>
// Kernels for arm64 have pages of 4, 16 or 64 kB.
#define PAGE ((size_t)getauxval(AT_PAGESZ))
enum { DWARF_SP = 31, DWARF_FP = 29, ARGUMENT_REGISTERS = 8 };
#endif

// What a relocation makes of a function's address.
typedef enum {
    RELOCATION_OTHER,
    RELOCATION_CALL_SLOT, // the library only ever jumps to it
    RELOCATION_GOT_SLOT,  // its code may jump to it, or read it as a pointer
    RELOCATION_POINTER,   // a variable's first value
} Relocation;

Relocation cpu_relocation(uint32_t type);

// The code at a function's new address. It jumps to the hook. To make up for that jump it may take the hook's common
// path itself, and go straight to the real function if
//  - the first argument is less than the thread's `countdown`, from which it is then taken, or
//  - the first argument's count in `filter` is 0. Its index is (argument * filter_factor) >> filter_shift.
typedef struct {
    uintptr_t hook, real;
    const uint64_t *countdown; // the calling thread's, or NULL
    const uint8_t *filter;     // or NULL
    uint64_t filter_factor;
    uint8_t filter_shift;
} Entrance;

// The room that it takes, which is also enough for a program's own patch.
size_t cpu_entrance_size(const Entrance *entrance);
void cpu_write_entrance(const Entrance *entrance, uint8_t *place);

// Whether this code is known to do nothing with a slot but jump through it.
bool cpu_only_calls(Range code, uintptr_t slot);

// Finds the first jump through a slot that can be changed while threads run, and returns the address of its 32-bit
// distance to that slot, or 0.
uintptr_t cpu_find_call(Range code, uintptr_t slot);

typedef struct {
    uintptr_t pc, sp, fp;
    uintptr_t link; // arm64's link register if the thread was interrupted, and otherwise 0
} Registers;

// Tells the caller's registers as they are when this returns.
void cpu_registers(Registers *registers);

// `context` is a signal handler's third argument.
Registers cpu_interrupted_registers(const void *context);

// Calls a function on another stack.
void cpu_call_on(void *stack_top, void (*function)(void));

// The address in a return slot, without the signature that arm64 may have given it.
uintptr_t cpu_return_address(const uintptr_t *slot);

// The stack pointer at a call from Java, given what HotSpot has noted of it.
uintptr_t cpu_stack_pointer(uintptr_t last_java_sp);

// A call from Java into native code, which is under way on the current thread.
typedef struct {
    uintptr_t sp; // 0 if there is none
    uintptr_t pc; // what HotSpot has noted for it
    Range stack;  // the thread's own, or as much of it as is known, even if there is no such call
} JavaCall;

// Finds where the call keeps its return address, with no unwind tables. Returns NULL unless it is sure that this is a
// call of a native method, and not one into the JVM. `fp` is that of a frame inside the call, and `state_offset` is
// where a JavaThread keeps its state.
uintptr_t *cpu_find_return_slot(const JavaCall *call, uintptr_t fp, int32_t state_offset, Range jvm);

// A processor with a shadow stack refuses a changed return address.
bool cpu_can_divert_returns(void);

// Has a function return through diverted_return. `stack_pointer` is its caller's. Returns false if it cannot.
bool cpu_divert_return(uintptr_t *slot, uintptr_t stack_pointer);

// Keeps the registers that can hold a result, and goes on at what call_returned returns. Unwinders stop here.
void diverted_return(void);
uintptr_t call_returned(uintptr_t stack_pointer);

// The address of one of so many functions. Each keeps the registers that can hold an argument, and goes on at what
// thunk_entered returns. That gets those for whole numbers, and the caller's stack pointer.
#define THUNKS 8192
uintptr_t cpu_thunk(uint32_t index);
uintptr_t thunk_entered(uint32_t index, const uintptr_t *registers, uintptr_t *return_slot, uintptr_t stack_pointer);

// Returns when every thread is sure to see what the caller has written, though it reads with no barrier of its own.
void cpu_publish_to_all_threads(void);

// Begins a function that is written in assembly language.
#define ASSEMBLY_FUNCTION(name) ".globl " #name "\n.hidden " #name "\n.type " #name ", %function\n" #name ":\n"

// Has the assembler repeat what comes before the next .endr.
#define REPEAT(count) REPEAT_TEXT(count)
#define REPEAT_TEXT(count) ".rept " #count "\n"
