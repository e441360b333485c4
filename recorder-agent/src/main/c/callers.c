#include "callers.h"

#include <stdio.h>
#include <string.h>

// A library's first bytes hold its layout and its build id.
enum { HEADER_BYTES = 1024, KNOWN_SLOTS = 1 << KNOWN_BITS };

Caller callers[MAX_CALLERS];
uint64_t known_addresses[KNOWN_SLOTS];

static Mutex adding = MUTEX_INITIALIZER;
static size_t count = SHARED_CALLERS, known_count;
static char jdk_folder[4096];
static const void *own_start;

size_t callers_count(void) {
    return LOAD_ACQUIRE(count);
}

static void note_start(const char *path UNUSED, const void *start, bool is_agent UNUSED, void *context) {
    *(const void **)context = start;
}

void callers_set_jdk(const char *folder) {
    snprintf(jdk_folder, sizeof jdk_folder, "%s", folder);
    os_visit_library((const void *)note_start, note_start, &own_start);
    callers[UNKNOWN_JDK_CALLER].in_jdk = callers[UNKNOWN_AGENT_CALLER].in_agent = true;
}

// jlink puts an application's libraries beside the JDK's, so the folder alone does not tell.
bool is_jdks(const char *path) {
    // clang-format off
    static const char *const names[] = {
        "attach.", "awt", "dt_socket.", "extnet.", "fallbackLinker.", "fontmanager.", "instrument.", "j2", "jaas.",
        "java.", "javajpeg.", "jawt.", "jdwp.", "jimage.", "jli.", "jsound.", "jvm.", "jvmcicompiler.", "lcms.", "le.",
        "management", "mlib_image.", "net.", "nio.", "prefs.", "rmi.", "saproc.", "sctp.", "splashscreen.", "verify.",
        "zip."};
    // clang-format on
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

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15u + (uint8_t)bytes[i];
    }
    return hash;
}

static uint64_t hash_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    return hash_bytes(0, name, strlen(name));
}

static void note_library(const char *path, const void *start, bool is_agent, void *context) {
    // That is where a tail call returns to, in a call whose return has been diverted.
    if (start == own_start) {
        return;
    }
    Caller *caller = context;
    caller->in_jdk = is_jdks(path);
    caller->in_agent = is_agent && !caller->in_jdk;
    caller->file = hash_file_name(path);
    uint64_t offset = (uintptr_t)caller->address - (uintptr_t)start;
    caller->place = hash_bytes(2 * offset + caller->in_jdk, start, HEADER_BYTES) | 1;
}

static size_t find_or_add(const Caller *found) {
    size_t index = SHARED_CALLERS;
    while (index < count && callers[index].place != found->place) {
        index++;
    }
    if (found->place == 0 || index == MAX_CALLERS) {
        return found->in_jdk ? UNKNOWN_JDK_CALLER : found->in_agent ? UNKNOWN_AGENT_CALLER : UNKNOWN_CALLER;
    }
    if (index == count) {
        callers[index] = *found;
        STORE_RELEASE(count, count + 1);
    }
    STORE_RELAXED(callers[index].address, found->address);
    STORE_RELAXED(callers[index].file, found->file);
    return index;
}

// Returns the address's slot, or the empty one where it would go.
static uint64_t *probe(const void *address) {
    for (size_t slot = address_slot(address);; slot = (slot + 1) % KNOWN_SLOTS) {
        uint64_t known = LOAD_RELAXED(known_addresses[slot]);
        if (known == 0 || index_in(known, address) < MAX_CALLERS) {
            return &known_addresses[slot];
        }
    }
}

Caller *caller_find(const void *address) {
    uint64_t index = index_in(LOAD_ACQUIRE(*probe(address)), address);
    if (index < MAX_CALLERS) {
        return &callers[index];
    }
    Caller found = {.address = address};
    os_visit_library(address, note_library, &found);
    os_lock(&adding);
    if (++known_count % (KNOWN_SLOTS / 2) == 0) {
        for (size_t slot = 0; slot < KNOWN_SLOTS; slot++) {
            STORE_RELAXED(known_addresses[slot], 0);
        }
    }
    index = find_or_add(&found);
    STORE_RELEASE(*probe(address), (uint64_t)(uintptr_t)address * MAX_CALLERS + index);
    os_unlock(&adding);
    return &callers[index];
}

void caller_describe(const Caller *caller, bool as_exported, char *text, size_t size) {
    Symbol symbol;
    const void *address = LOAD_RELAXED(caller->address);
    // Another library may lie there by now.
    if (address == NULL || !os_symbol(address, as_exported, &symbol) ||
        hash_file_name(symbol.library) != LOAD_RELAXED(caller->file)) {
        snprintf(text, size, "unknown library\nunknown function");
        return;
    }
    if (symbol.function[0] != 0) {
        snprintf(text, size, "%s\n%s", symbol.library, symbol.function);
    } else {
        snprintf(text, size, "%s\n+0x%llx", symbol.library, (unsigned long long)symbol.offset);
    }
}
