#include "returns.h"

#include "hotspot.h"
#include "pool.h"

#include <errno.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Call *spare;

void diverted_return(void);

Call *call_share(Call *call) {
    if (call != NULL) {
        __atomic_add_fetch(&call->users, 1, __ATOMIC_RELAXED);
    }
    return call;
}

void call_leave(Call *call) {
    if (call != NULL && __atomic_sub_fetch(&call->users, 1, __ATOMIC_ACQ_REL) == 0) {
        pthread_mutex_lock(&mutex);
        call->outer = spare;
        spare = call;
        pthread_mutex_unlock(&mutex);
    }
}

Stack *call_stack(const Call *call) {
    return call == NULL ? NULL : __atomic_load_n(&call->stack, __ATOMIC_ACQUIRE);
}

static Call *new_call(void) {
    pthread_mutex_lock(&mutex);
    Call *call = spare;
    spare = call == NULL ? NULL : call->outer;
    pthread_mutex_unlock(&mutex);
    return call != NULL ? call : pool_take(&block_pool, sizeof *call);
}

// A longjmp may have left calls below this point on the stack, and they will never return.
static void abandon_calls_below(const uintptr_t *slot) {
    while (allocating.call != NULL && allocating.call->slot < slot) {
        Call *call = allocating.call;
        allocating.call = call->outer;
        call_leave(LOAD_RELAXED(watch.on) ? call : NULL);
    }
}

Call *call_join(uintptr_t java_frame) {
    uintptr_t *slot = (uintptr_t *)java_frame - 1;
    if (*slot == (uintptr_t)diverted_return) {
        abandon_calls_below(slot);
        return call_share(allocating.call);
    }
    abandon_calls_below(slot + 1);
    Call *call = new_call();
    if (call != NULL) {
        *call = (Call){allocating.call, slot, *slot, NULL, .users = 2};
        allocating.call = call;
        *slot = (uintptr_t)diverted_return;
    }
    return call;
}

// Returns where the native call was to return.
__attribute__((used, externally_visible)) uintptr_t call_returned(uintptr_t *slot) {
    int error = errno;
    abandon_calls_below(slot);
    Call *call = allocating.call;
    uintptr_t return_address = call->return_address;
    allocating.call = call->outer;
    if (LOAD_RELAXED(watch.on)) {
        if (LOAD_RELAXED(call->users) > 1 && hotspot_java_frame() == (uintptr_t)(slot + 1)) {
            bool was_busy = allocating.busy;
            allocating.busy = true;
            __atomic_store_n(&call->stack, stack_take(hotspot_env()), __ATOMIC_RELEASE);
            allocating.busy = was_busy;
        }
        call_leave(call);
    }
    errno = error;
    return return_address;
}

#ifdef __x86_64__

// It keeps the four registers that can hold a result. Unwinders stop here, as they would at the Java frame.
__asm__(".text\n"
        ".cfi_startproc\n"
        ".cfi_undefined rip\n"
        "    nop\n"
        ".globl diverted_return\n"
        ".hidden diverted_return\n"
        ".type diverted_return, @function\n"
        "diverted_return:\n"
        "    lea -8(%rsp), %rdi\n"
        "    sub $64, %rsp\n"
        "    mov %rax, (%rsp)\n"
        "    mov %rdx, 8(%rsp)\n"
        "    movups %xmm0, 16(%rsp)\n"
        "    movups %xmm1, 32(%rsp)\n"
        "    call call_returned\n"
        "    mov %rax, 56(%rsp)\n"
        "    mov %rax, %r11\n"
        "    mov (%rsp), %rax\n"
        "    mov 8(%rsp), %rdx\n"
        "    movups 16(%rsp), %xmm0\n"
        "    movups 32(%rsp), %xmm1\n"
        "    add $64, %rsp\n"
        "    jmp *%r11\n"
        ".cfi_endproc\n");

// With a shadow stack the processor refuses a changed return address. Without one, this instruction does nothing.
bool returns_can_be_diverted(void) {
    uintptr_t shadow_stack = 0;
    __asm__ volatile("rdsspq %0" : "+r"(shadow_stack));
    return shadow_stack == 0;
}

#else

void diverted_return(void) {}

bool returns_can_be_diverted(void) {
    return false;
}

#endif
