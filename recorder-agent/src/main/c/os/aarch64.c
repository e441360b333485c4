// The instructions for pointer authentication and shadow stacks are written as hints, which older processors skip.
#define _GNU_SOURCE
#include "cpu.h"

#include <elf.h>
#include <unistd.h>

enum { LINK_REGISTER = 30, MEMBARRIER = 283, BARRIER_IN_THIS_PROCESS = 8, REGISTER_FOR_IT = 16 };

bool cpu_relocates_address(uint32_t type) {
    return type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT || type == R_AARCH64_ABS64;
}

// The interpreter notes its own stack pointer, which may lie a word above the processor's.
uintptr_t cpu_stack_pointer(uintptr_t last_java_sp) {
    return last_java_sp & ~(uintptr_t)15;
}

// No call tells this. GCC's unwinder, which is linked in, begins its context with the place of each saved register.
uintptr_t *cpu_return_slot(struct _Unwind_Context *frame) {
    return ((uintptr_t **)frame)[LINK_REGISTER];
}

uintptr_t cpu_return_address(const uintptr_t *slot) {
    register uintptr_t address __asm__("x30") = *slot;
    __asm__("hint #7 // xpaclri" : "+r"(address));
    return address;
}

static uintptr_t sign(uintptr_t plain, uintptr_t stack_pointer) {
    register uintptr_t address __asm__("x17") = plain;
    register uintptr_t modifier __asm__("x16") = stack_pointer;
    __asm__("hint #8 // pacia1716" : "+r"(address) : "r"(modifier));
    return address;
}

// The instruction clears this bit if the thread has a shadow stack.
bool cpu_can_divert_returns(void) {
    register uintptr_t features __asm__("x16") = 1;
    __asm__ volatile("hint #40 // chkfeat" : "+r"(features));
    return features == 1;
}

// A function that has signed its return address checks the new one too.
bool cpu_divert_return(uintptr_t *slot, uintptr_t stack_pointer) {
    uintptr_t plain = cpu_return_address(slot);
    bool is_signed = *slot != plain;
    if (is_signed && *slot != sign(plain, stack_pointer)) {
        return false;
    }
    *slot = is_signed ? sign((uintptr_t)diverted_return, stack_pointer) : (uintptr_t)diverted_return;
    return true;
}

__asm__(".text\n"
        ".balign 4\n"
        ".cfi_startproc\n"
        ".cfi_undefined x30\n"
        "    nop\n"
        ".globl diverted_return\n"
        ".hidden diverted_return\n"
        ".type diverted_return, %function\n"
        "diverted_return:\n"
        "    sub sp, sp, #80\n"
        "    stp x0, x1, [sp]\n"
        "    stp q0, q1, [sp, #16]\n"
        "    stp q2, q3, [sp, #48]\n"
        "    add x0, sp, #80\n"
        "    bl call_returned\n"
        "    mov x30, x0\n"
        "    ldp x0, x1, [sp]\n"
        "    ldp q0, q1, [sp, #16]\n"
        "    ldp q2, q3, [sp, #48]\n"
        "    add sp, sp, #80\n"
        "    ret\n"
        ".cfi_endproc\n");

void cpu_publish_to_all_threads(void) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (syscall(MEMBARRIER, REGISTER_FOR_IT, 0) != 0 || syscall(MEMBARRIER, BARRIER_IN_THIS_PROCESS, 0) != 0) {
        // Before Linux 4.14. No processor runs a load this far ahead.
        usleep(1000);
    }
}
