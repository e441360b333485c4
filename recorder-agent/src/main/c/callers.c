
#include "callers.h"

#include "os/os.h"

#include <stdio.h>
#include <string.h>

Caller callers[CALLER_SLOTS + 1];

static Mutex adding = MUTEX_INITIALIZER;
static size_t count;
static char jdk_folder[4096];

void callers_set_jdk(const char *folder) {
    snprintf(jdk_folder, sizeof jdk_folder, "%s", folder);
}

// jlink puts an application's libraries beside the JDK's, so the folder alone does not tell.
bool is_jdks(const char *path) {
    static const char *const names[] = {"attach.",
                                        "awt",
                                        "dt_socket.",
                                        "extnet.",
                                        "fallbackLinker.",
                                        "fontmanager.",
                                        "instrument.",
                                        "j2",
                                        "jaas.",
                                        "java.",
                                        "javajpeg.",
                                        "jawt.",
                                        "jdwp.",
                                        "jimage.",
                                        "jli.",
                                        "jsound.",
                                        "jvm.",
                                        "jvmcicompiler.",
                                        "lcms.",
                                        "le.",
                                        "management",
                                        "mlib_image.",
                                        "net.",
                                        "nio.",
                                        "prefs.",
                                        "rmi.",
                                        "saproc.",
                                        "sctp.",
                                        "splashscreen.",
                                        "verify.",
                                        "zip."};
    size_t length = strlen(jdk_folder);
    if (strncmp(path, jdk_folder, length) != 0 || (path[length] != '/' && path[length] != '\\')) {
        return false;
    }
    const char *file = strrchr(path, path[length]) + 1;
    // On Windows the names have no such prefix.
    file += strncmp(file, "lib", 3) == 0 ? 3 : 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strncmp(file, names[i], strlen(names[i])) == 0) {
            return true;
        }
    }
    return false;
}

static void note_library(const char *path, bool is_agent, void *context) {
    Caller *caller = context;
    caller->in_jdk = is_jdks(path);
    caller->in_agent = is_agent && !caller->in_jdk;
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
    Caller found = {0};
    os_visit_library(address, note_library, &found);
    os_lock(&adding);
    caller = probe(address);
    if (caller->address == NULL && count == MAX_CALLERS) {
        caller = &callers[CALLER_SLOTS];
    } else if (caller->address == NULL) {
        caller->in_jdk = found.in_jdk;
        caller->in_agent = found.in_agent;
        __atomic_store_n(&caller->address, address, __ATOMIC_RELEASE);
        __atomic_store_n(&count, count + 1, __ATOMIC_RELAXED);
    }
    os_unlock(&adding);
    return caller;
}

void caller_describe(const Caller *caller, char *text, size_t size) {
    Symbol symbol;
    const void *address = LOAD_ACQUIRE(caller->address);
    if (address == NULL || !os_symbol(address, &symbol)) {
        // After a tail call the return address is in the JVM's generated code.
        snprintf(text, size, "unknown library\nunknown function");
        return;
    }
    if (symbol.function[0] != 0) {
        snprintf(text, size, "%s\n%s", symbol.library, symbol.function);
    } else {
        snprintf(text, size, "%s\n+0x%llx", symbol.library, (unsigned long long)symbol.offset);
    }
}
