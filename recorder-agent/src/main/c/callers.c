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

enum { NOT_HERE, IN_JDK, IN_AGENT, ELSEWHERE };

// jlink puts an application's libraries beside the JDK's, so the folder alone does not tell.
bool is_jdks(const char *path) {
    static const char *const names[] = {"libattach.",
                                        "libawt",
                                        "libdt_socket.",
                                        "libextnet.",
                                        "libfallbackLinker.",
                                        "libfontmanager.",
                                        "libinstrument.",
                                        "libj2",
                                        "libjaas.",
                                        "libjava.",
                                        "libjavajpeg.",
                                        "libjawt.",
                                        "libjdwp.",
                                        "libjimage.",
                                        "libjli.",
                                        "libjsound.",
                                        "libjvm.",
                                        "libjvmcicompiler.",
                                        "liblcms.",
                                        "lible.",
                                        "libmanagement",
                                        "libmlib_image.",
                                        "libnet.",
                                        "libnio.",
                                        "libprefs.",
                                        "librmi.",
                                        "libsaproc.",
                                        "libsctp.",
                                        "libsplashscreen.",
                                        "libverify.",
                                        "libzip."};
    if (strncmp(path, jdk_folder, strlen(jdk_folder)) != 0) {
        return false;
    }
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strncmp(strrchr(path, '/') + 1, names[i], strlen(names[i])) == 0) {
            return true;
        }
    }
    return false;
}

// Looks for a JVMTI agent's entry points among the library's symbols. dlsym would take a lock that the thread may not.
static bool is_agent(const struct dl_phdr_info *library) {
    uintptr_t names = 0;
    size_t size = 0;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type != PT_DYNAMIC) {
            continue;
        }
        const ElfW(Dyn) *entry = (const ElfW(Dyn) *)(library->dlpi_addr + library->dlpi_phdr[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++) {
            names = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : names;
            size = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : size;
        }
    }
    // Some dynamic linkers relocate this address, and some do not.
    const void *text = (const void *)(names < library->dlpi_addr ? names + library->dlpi_addr : names);
    return names != 0 && (memmem(text, size, "Agent_OnLoad", sizeof "Agent_OnLoad") != NULL ||
                          memmem(text, size, "Agent_OnAttach", sizeof "Agent_OnAttach") != NULL);
}

static int locate(struct dl_phdr_info *library, size_t size, void *address) {
    (void)size;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - (library->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            return is_jdks(library->dlpi_name) ? IN_JDK : is_agent(library) ? IN_AGENT : ELSEWHERE;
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
    int place = dl_iterate_phdr(locate, (void *)address);
    pthread_mutex_lock(&adding);
    caller = probe(address);
    if (caller->address == NULL && count == MAX_CALLERS) {
        caller = &callers[CALLER_SLOTS];
    } else if (caller->address == NULL) {
        caller->in_jdk = place == IN_JDK;
        caller->in_agent = place == IN_AGENT;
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
