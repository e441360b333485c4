// The instructions for pointer authentication and shadow stacks are written as hints, which older processors skip.
#define _GNU_SOURCE
#include "cpu.h"

#include <string.h>
#include <ucontext.h>
#include <unistd.h>

enum { MEMBARRIER = 283, BARRIER_IN_THIS_PROCESS = 8, REGISTER_FOR_IT = 16 };

// So many instructions before diverted_return do nothing, and each can stand for it.
#define ENTRANCES 2048

Relocation cpu_relocation(uint32_t type) {
    return type == R_AARCH64_JUMP_SLOT  ? RELOCATION_CALL_SLOT
           : type == R_AARCH64_GLOB_DAT ? RELOCATION_GOT_SLOT
           : type == R_AARCH64_ABS64    ? RELOCATION_POINTER
                                        : RELOCATION_OTHER;
}

size_t cpu_entrance_size(const Entrance *entrance) {
    (void)entrance;
    return 32;
}

void cpu_write_entrance(const Entrance *entrance, uint8_t *place) {
    static const uint32_t jump[] = {0xD503245F, 0x58000070, 0xD61F0200, 0}; // bti c; ldr x16, .+12; br x16
    memcpy(place, jump, sizeof jump);
    memcpy(place + sizeof jump, &entrance->hook, sizeof entrance->hook);
}

// Linkers for arm64 give calls a slot of their own, unless the code was built with -fno-plt.
bool cpu_only_calls(Range code, uintptr_t slot) {
    (void)code, (void)slot;
    return false;
}

uintptr_t cpu_find_call(Range code, uintptr_t slot) {
    (void)code, (void)slot;
    return 0;
}

__asm__(".text\n.balign 4\n" ASSEMBLY_FUNCTION(cpu_registers) //
        "    mov x1, sp\n"
        "    stp x30, x1, [x0]\n"
        "    stp x29, xzr, [x0, #16]\n"
        "    ret\n");

Registers cpu_interrupted_registers(const void *context) {
    const mcontext_t *saved = &((const ucontext_t *)context)->uc_mcontext;
    return (Registers){saved->pc, saved->sp, saved->regs[29], saved->regs[30]};
}

__asm__(".text\n.balign 4\n" ASSEMBLY_FUNCTION(cpu_call_on) //
        "    stp x29, x30, [sp, #-16]!\n"
        "    mov x29, sp\n"
        "    mov sp, x0\n"
        "    blr x1\n"
        "    mov sp, x29\n"
        "    ldp x29, x30, [sp], #16\n"
        "    ret\n");

// The interpreter notes its own stack pointer, which may lie a word above the processor's.
uintptr_t cpu_stack_pointer(uintptr_t last_java_sp) {
    return last_java_sp & ~(uintptr_t)15;
}

// A frame pointer points to the caller's, with the return address after it. HotSpot notes that very address for a
// native method, and a call into the JVM has the JVM's frames on the way.
uintptr_t *cpu_find_return_slot(const JavaCall *call, uintptr_t fp, int32_t state_offset, Range jvm) {
    (void)state_offset;
    // What lies below this frame may be a guard page.
    Range frames = {(uintptr_t)__builtin_frame_address(0), call->sp - 8};
    while (range_holds(call->stack, frames.start) && range_holds(frames, fp) && fp % 8 == 0) {
        uintptr_t *record = (uintptr_t *)fp, address = cpu_return_address(record + 1);
        if (address == call->pc || address == (uintptr_t)diverted_return) {
            return record + 1;
        }
        frames.start = fp + 8;
        fp = range_holds(jvm, address) ? 0 : record[0];
    }
    return NULL;
}

uintptr_t cpu_return_address(const uintptr_t *slot) {
    register uintptr_t address __asm__("x30") = *slot;
    __asm__("hint #7 // xpaclri" : "+r"(address));
    return (uintptr_t)diverted_return - address < 4 * ENTRANCES ? (uintptr_t)diverted_return : address;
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

// A function that has signed its return address checks the new one too. One signature in 128 is all zeros, so such an
// address may or may not be signed. It is replaced by another that has that signature.
bool cpu_divert_return(uintptr_t *slot, uintptr_t stack_pointer) {
    uintptr_t plain = cpu_return_address(slot), target = (uintptr_t)diverted_return;
    bool may_be_signed = *slot == sign(plain, stack_pointer);
    for (int i = 1; i < ENTRANCES && may_be_signed && *slot == plain && sign(target, stack_pointer) != target; i++) {
        target -= 4;
    }
    target = may_be_signed ? sign(target, stack_pointer) : target;
    bool fits = *slot != plain ? may_be_signed : (uintptr_t)diverted_return - target < 4 * ENTRANCES;
    *slot = fits ? target : *slot;
    return fits;
}

__asm__(".text\n"
        ".balign 4\n"
        ".cfi_startproc\n"
        ".cfi_undefined x30\n" REPEAT(ENTRANCES) "    nop\n.endr\n" ASSEMBLY_FUNCTION(diverted_return) //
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

void first_thunk(void);

uintptr_t cpu_thunk(uint32_t index) {
    return (uintptr_t)first_thunk + 8 * index;
}

// x8 tells a function where to put a large result.
__asm__(".text\n"
        ".balign 4\n"
        ".cfi_startproc\n"
        ".set number, 0\n" ASSEMBLY_FUNCTION(first_thunk) REPEAT(THUNKS) //
        "    mov x17, #number\n"
        "    b 1f\n"
        ".set number, number + 1\n"
        ".endr\n"
        "1:  stp x29, x30, [sp, #-224]!\n"
        ".cfi_def_cfa_offset 224\n"
        ".cfi_offset x29, -224\n"
        ".cfi_offset x30, -216\n"
        "    mov x29, sp\n"
        "    stp x0, x1, [sp, #16]\n"
        "    stp x2, x3, [sp, #32]\n"
        "    stp x4, x5, [sp, #48]\n"
        "    stp x6, x7, [sp, #64]\n"
        "    stp q0, q1, [sp, #96]\n"
        "    stp q2, q3, [sp, #128]\n"
        "    stp q4, q5, [sp, #160]\n"
        "    stp q6, q7, [sp, #192]\n"
        "    str x8, [sp, #80]\n"
        "    mov x0, x17\n"
        "    add x1, sp, #16\n"
        "    add x2, sp, #8\n"
        "    add x3, sp, #224\n"
        "    bl thunk_entered\n"
        "    mov x16, x0\n"
        "    ldp x0, x1, [sp, #16]\n"
        "    ldp x2, x3, [sp, #32]\n"
        "    ldp x4, x5, [sp, #48]\n"
        "    ldp x6, x7, [sp, #64]\n"
        "    ldp q0, q1, [sp, #96]\n"
        "    ldp q2, q3, [sp, #128]\n"
        "    ldp q4, q5, [sp, #160]\n"
        "    ldp q6, q7, [sp, #192]\n"
        "    ldr x8, [sp, #80]\n"
        "    ldp x29, x30, [sp], #224\n"
        ".cfi_def_cfa_offset 0\n"
        ".cfi_restore x29\n"
        ".cfi_restore x30\n"
        "    br x16\n"
        ".cfi_endproc\n");

void cpu_publish_to_all_threads(void) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (syscall(MEMBARRIER, REGISTER_FOR_IT, 0) != 0 || syscall(MEMBARRIER, BARRIER_IN_THIS_PROCESS, 0) != 0) {
        // Before Linux 4.14. No processor runs a load this far ahead.
        usleep(1000);
    }
}
