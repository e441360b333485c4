#define _GNU_SOURCE
#include "callers.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

Caller callers[CALLER_SLOTS + 1];

static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;
static size_t count;
static char jdk_folder[4096];

void callers_set_jdk(const char *folder) {
    snprintf(jdk_folder, sizeof jdk_folder, "%s/", folder);
}

enum { NOT_HERE, IN_JDK, ELSEWHERE };

static int locate(struct dl_phdr_info *library, size_t size, void *address) {
    (void)size;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - (library->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            return strncmp(library->dlpi_name, jdk_folder, strlen(jdk_folder)) == 0 ? IN_JDK : ELSEWHERE;
        }
    }
    return NOT_HERE;
}

// Returns the address's slot, or the empty one where it would go.
static Caller *probe(const void *address) {
    for (size_t slot = caller_slot(address);; slot = (slot + 1) % CALLER_SLOTS) {
        const void *found = __atomic_load_n(&callers[slot].address, __ATOMIC_ACQUIRE);
        if (found == address || found == NULL) {
            return &callers[slot];
        }
    }
}

Caller *caller_find(const void *address) {
    Caller *caller = probe(address);
    if (__atomic_load_n(&caller->address, __ATOMIC_ACQUIRE) == address) {
        return caller;
    }
    if (__atomic_load_n(&count, __ATOMIC_RELAXED) == MAX_CALLERS) {
        return &callers[CALLER_SLOTS];
    }
    bool in_jdk = dl_iterate_phdr(locate, (void *)address) == IN_JDK;
    pthread_mutex_lock(&adding);
    caller = probe(address);
    if (caller->address == NULL && count == MAX_CALLERS) {
        caller = &callers[CALLER_SLOTS];
    } else if (caller->address == NULL) {
        caller->in_jdk = in_jdk;
        __atomic_store_n(&caller->address, address, __ATOMIC_RELEASE);
        __atomic_store_n(&count, count + 1, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&adding);
    return caller;
}

void caller_describe(const Caller *caller, char *text, size_t size) {
    Dl_info info;
    if (caller->address == NULL || dladdr(caller->address, &info) == 0) {
        // After a tail call the return address is in the JVM's generated code.
        snprintf(text, size, "unknown library\nunknown function");
        return;
    }
    const char *slash = strrchr(info.dli_fname, '/');
    const char *library = slash == NULL ? info.dli_fname : slash + 1;
    if (info.dli_sname != NULL) {
        snprintf(text, size, "%s\n%s", library, info.dli_sname);
    } else {
        snprintf(text, size, "%s\n+0x%zx", library, (size_t)((uintptr_t)caller->address - (uintptr_t)info.dli_fbase));
    }
}
