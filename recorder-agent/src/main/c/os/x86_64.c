#include "cpu.h"

#include <elf.h>

bool cpu_relocates_address(uint32_t type) {
    return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64;
}

uintptr_t cpu_stack_pointer(uintptr_t last_java_sp) {
    return last_java_sp;
}

uintptr_t *cpu_return_slot(struct _Unwind_Context *frame) {
    return (uintptr_t *)_Unwind_GetCFA(frame) - 1;
}

uintptr_t cpu_return_address(const uintptr_t *slot) {
    return *slot;
}

// Without a shadow stack, this instruction does nothing.
bool cpu_can_divert_returns(void) {
    uintptr_t shadow_stack = 0;
    __asm__ volatile("rdsspq %0" : "+r"(shadow_stack));
    return shadow_stack == 0;
}

bool cpu_divert_return(uintptr_t *slot, uintptr_t stack_pointer) {
    (void)stack_pointer;
    *slot = (uintptr_t)diverted_return;
    return true;
}

__asm__(".text\n"
        ".cfi_startproc\n"
        ".cfi_undefined rip\n"
        "    nop\n"
        ".globl diverted_return\n"
        ".hidden diverted_return\n"
        ".type diverted_return, @function\n"
        "diverted_return:\n"
        "    mov %rsp, %rdi\n"
        "    sub $64, %rsp\n"
        "    mov %rax, (%rsp)\n"
        "    mov %rdx, 8(%rsp)\n"
        "    movups %xmm0, 16(%rsp)\n"
        "    movups %xmm1, 32(%rsp)\n"
        "    call call_returned\n"
        "    mov %rax, %r11\n"
        "    mov (%rsp), %rax\n"
        "    mov 8(%rsp), %rdx\n"
        "    movups 16(%rsp), %xmm0\n"
        "    movups 32(%rsp), %xmm1\n"
        "    add $64, %rsp\n"
        "    jmp *%r11\n"
        ".cfi_endproc\n");

void cpu_publish_to_all_threads(void) {}
