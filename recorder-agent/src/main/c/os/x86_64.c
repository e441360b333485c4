#define _GNU_SOURCE
#include "cpu.h"

#include <string.h>
#include <ucontext.h>

enum { CACHE_LINE = 64, IN_NATIVE = 4, LONGEST_CALL_SEQUENCE = 256 };

Relocation cpu_relocation(uint32_t type) {
    return type == R_X86_64_JUMP_SLOT  ? RELOCATION_CALL_SLOT
           : type == R_X86_64_GLOB_DAT ? RELOCATION_GOT_SLOT
           : type == R_X86_64_64       ? RELOCATION_POINTER
                                       : RELOCATION_OTHER;
}

static int32_t number_at(uintptr_t address) {
    int32_t number;
    memcpy(&number, (const void *)address, sizeof number);
    return number;
}

// Writes an instruction's first bytes and then a number, and returns its end.
static uint8_t *write_code(uint8_t *at, const char *start, uint64_t number, size_t number_size) {
    size_t size = strlen(start);
    memcpy(at, start, size);
    memcpy(at + size, &number, number_size);
    return at + size + number_size;
}

size_t cpu_entrance_size(const Entrance *entrance) {
    return entrance->countdown != NULL || entrance->filter != NULL ? 64 : 16;
}

// The real function is in the same library, and so within reach of a 32-bit distance.
void cpu_write_entrance(const Entrance *entrance, uint8_t *place) {
    uint8_t *at = memset(place, 0xCC, cpu_entrance_size(entrance)); // int3
#ifdef __GLIBC__
    // With musl the variable has no fixed distance from the thread's pointer.
    if (entrance->countdown != NULL) {
        uintptr_t thread;
        __asm__("mov %%fs:0, %0" : "=r"(thread));
        uint64_t offset = (uintptr_t)entrance->countdown - thread;
        at = write_code(at, "\x64\x48\x39\x3C\x25", offset, 4);               // cmp %rdi, %fs:offset
        at = write_code(at, "\x76", 9 + 5, 1);                                // jbe past the next two
        at = write_code(at, "\x64\x48\x29\x3C\x25", offset, 4);               // sub %rdi, %fs:offset
        at = write_code(at, "\xE9", entrance->real - ((uintptr_t)at + 5), 4); // jmp real
    }
#endif
    if (entrance->filter != NULL) {
        at = write_code(at, "\x48\xB8", entrance->filter_factor, 8);              // mov $factor, %rax
        at = write_code(at, "\x48\x0F\xAF\xC7", 0, 0);                            // imul %rdi, %rax
        at = write_code(at, "\x48\xC1\xE8", entrance->filter_shift, 1);           // shr $shift, %rax
        at = write_code(at, "\x49\xBB", (uintptr_t)entrance->filter, 8);          // mov $filter, %r11
        at = write_code(at, "\x41\x80\x3C\x03", 0, 1);                            // cmpb $0, (%r11,%rax)
        at = write_code(at, "\x0F\x84", entrance->real - ((uintptr_t)at + 6), 4); // je real
    }
    at = write_code(at, "\x49\xBB", entrance->hook, 8); // mov $hook, %r11
    write_code(at, "\x41\xFF\xE3", 0, 0);               // jmp *%r11
}

// An instruction that uses a slot ends with its distance to it. Returns the address of the first such distance, or 0.
static uintptr_t find_use(Range code, uintptr_t slot) {
    for (uintptr_t at = code.start + 2; at + 4 <= code.end; at++) {
        if (at + 4 + (uintptr_t)number_at(at) == slot) {
            return at;
        }
    }
    return 0;
}

// call *distance(%rip), or jmp *distance(%rip).
static bool is_call(uintptr_t use) {
    const uint8_t *code = (const uint8_t *)use;
    return code[-2] == 0xFF && (code[-1] == 0x15 || code[-1] == 0x25);
}

bool cpu_only_calls(Range code, uintptr_t slot) {
    do {
        code.start = find_use(code, slot);
    } while (code.start != 0 && is_call(code.start));
    return code.start == 0;
}

// Other processors see a store as a whole only if it lies within one cache line.
uintptr_t cpu_find_call(Range code, uintptr_t slot) {
    do {
        code.start = find_use(code, slot);
    } while (code.start != 0 && !(is_call(code.start) && code.start % CACHE_LINE <= CACHE_LINE - 4));
    return code.start;
}

__asm__(".text\n" ASSEMBLY_FUNCTION(cpu_registers) //
        "    mov (%rsp), %rax\n"
        "    mov %rax, (%rdi)\n"
        "    lea 8(%rsp), %rax\n"
        "    mov %rax, 8(%rdi)\n"
        "    mov %rbp, 16(%rdi)\n"
        "    movq $0, 24(%rdi)\n"
        "    ret\n");

Registers cpu_interrupted_registers(const void *context) {
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    return (Registers){(uintptr_t)saved[REG_RIP], (uintptr_t)saved[REG_RSP], (uintptr_t)saved[REG_RBP], 0};
}

__asm__(".text\n" ASSEMBLY_FUNCTION(cpu_call_on) //
        "    push %rbp\n"
        "    mov %rsp, %rbp\n"
        "    mov %rdi, %rsp\n"
        "    call *%rsi\n"
        "    leave\n"
        "    ret\n");

uintptr_t cpu_stack_pointer(uintptr_t last_java_sp) {
    return last_java_sp;
}

// Whether the last state that the code before this address gives its thread is "in native". HotSpot's code for a native
// method or a downcall does that just before the call, and no other code of its does.
static bool follows_step_into_native(uintptr_t address, int32_t state_offset) {
    static const uint8_t store[] = {0x41, 0xC7, 0x87}; // movl $state, offset(%r15)
    enum { LENGTH = sizeof store + 4 + 4 };
    if (address < LONGEST_CALL_SEQUENCE || !range_is_readable((Range){address - LONGEST_CALL_SEQUENCE, address})) {
        return false;
    }
    for (uintptr_t at = address - LENGTH; at >= address - LONGEST_CALL_SEQUENCE; at--) {
        if (memcmp((const void *)at, store, sizeof store) == 0 && number_at(at + sizeof store) == state_offset) {
            return number_at(at + sizeof store + 4) == IN_NATIVE;
        }
    }
    return false;
}

// A call pushes its return address just below the caller's frame.
uintptr_t *cpu_find_return_slot(const JavaCall *call, uintptr_t fp, int32_t state_offset, Range jvm) {
    (void)fp, (void)jvm;
    uintptr_t *slot = (uintptr_t *)call->sp - 1;
    return *slot == (uintptr_t)diverted_return || follows_step_into_native(*slot, state_offset) ? slot : NULL;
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
        "    nop\n" ASSEMBLY_FUNCTION(diverted_return) //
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

void first_thunk(void);

uintptr_t cpu_thunk(uint32_t index) {
    return (uintptr_t)first_thunk + 11 * index;
}

// The jumps are spelt out, so that all have one length. %rax tells a variadic function how many numbers it is passed.
__asm__(".text\n"
        ".cfi_startproc\n"
        ".set number, 0\n" ASSEMBLY_FUNCTION(first_thunk) REPEAT(THUNKS) //
        "    mov $number, %r11d\n"
        "    .byte 0xE9\n"
        "    .long 1f - . - 4\n"
        ".set number, number + 1\n"
        ".endr\n"
        "1:  sub $200, %rsp\n"
        ".cfi_adjust_cfa_offset 200\n"
        "    mov %rdi, 0(%rsp)\n"
        "    mov %rsi, 8(%rsp)\n"
        "    mov %rdx, 16(%rsp)\n"
        "    mov %rcx, 24(%rsp)\n"
        "    mov %r8, 32(%rsp)\n"
        "    mov %r9, 40(%rsp)\n"
        "    mov %rax, 48(%rsp)\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movups %xmm\\n, 64 + 16 * \\n(%rsp)\n"
        ".endr\n"
        "    mov %r11d, %edi\n"
        "    mov %rsp, %rsi\n"
        "    lea 200(%rsp), %rdx\n"
        "    lea 208(%rsp), %rcx\n"
        "    call thunk_entered\n"
        "    mov %rax, %r11\n"
        "    mov 0(%rsp), %rdi\n"
        "    mov 8(%rsp), %rsi\n"
        "    mov 16(%rsp), %rdx\n"
        "    mov 24(%rsp), %rcx\n"
        "    mov 32(%rsp), %r8\n"
        "    mov 40(%rsp), %r9\n"
        "    mov 48(%rsp), %rax\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movups 64 + 16 * \\n(%rsp), %xmm\\n\n"
        ".endr\n"
        "    add $200, %rsp\n"
        ".cfi_adjust_cfa_offset -200\n"
        "    jmp *%r11\n"
        ".cfi_endproc\n");

void cpu_publish_to_all_threads(void) {}
