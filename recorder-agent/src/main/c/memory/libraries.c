#define _GNU_SOURCE
#include "libraries.h"

#include "pool.h"

#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { MOST_FIRST = 1024 };

static Library *known;
static uintptr_t first_bases[MOST_FIRST];
static size_t first_count;

static Range part_at(uintptr_t address, Range (*part)(const Loaded *)) {
    Loaded library;
    return loaded_at(address, &library) ? part(&library) : (Range){0, 0};
}

bool libraries_start(uintptr_t jvm_function, int64_t most_bytes) {
    Range loader = part_at(getauxval(AT_BASE), loaded_code);
    watch.loader = range_holds(loader, (uintptr_t)getpid) ? (Range){0, 0} : loader;
    watch.self = part_at((uintptr_t)libraries_start, loaded_range);
    watch.jvm = part_at(jvm_function, loaded_range);
    return pool_start(&stack_pool, most_bytes);
}

static int note_first(struct dl_phdr_info *listed, size_t size UNUSED, void *context UNUSED) {
    first_bases[first_count++] = listed->dlpi_addr;
    return first_count == MOST_FIRST;
}

void libraries_note_first(void) {
    dl_iterate_phdr(note_first, NULL);
}

bool libraries_came_first(const Loaded *library) {
    size_t index = 0;
    while (index < first_count && first_bases[index] != library->base) {
        index++;
    }
    return index < first_count || first_count == MOST_FIRST;
}

// The segments' sizes in memory are left out, since patch_grow changes them.
uint64_t libraries_stamp(const void *start) {
    uint64_t stamp = 0;
    const ElfW(Ehdr) *header = start;
    for (size_t at = 0; at < STAMPED_BYTES; at += sizeof stamp) {
        size_t in_table = at - header->e_phoff;
        bool is_size = in_table < header->e_phnum * sizeof(ElfW(Phdr)) &&
                       in_table % sizeof(ElfW(Phdr)) == offsetof(ElfW(Phdr), p_memsz);
        stamp = hash_more(stamp, is_size ? 0 : ((const uint64_t *)start)[at / sizeof stamp]);
    }
    return stamp;
}

static Role role_of(const char *path, uintptr_t start) {
    static const char *const runtimes[] = {"libc.so", "libc-2",     "libpthread", "libdl",    "libstdc++.",
                                           "libc++.", "libc++abi.", "libgcc_s.",  "ld-musl-", "libc.musl-"};
    const char *name = strrchr(path, '/') == NULL ? path : strrchr(path, '/') + 1;
    if (start == watch.jvm.start || start == watch.loader.start || start == watch.self.start) {
        return ROLE_JVM;
    }
    for (size_t i = 0; i < sizeof runtimes / sizeof *runtimes; i++) {
        if (strncmp(name, runtimes[i], strlen(runtimes[i])) == 0) {
            return ROLE_RUNTIME;
        }
    }
    return start == watch.allocator.start ? ROLE_RUNTIME : is_jdks(path) ? ROLE_JDK : ROLE_LIBRARY;
}

OWN_FRAME static const Library *remember(uintptr_t address) {
    Loaded loaded;
    if (!loaded_at(address, &loaded) || !range_holds(loaded_code(&loaded), address)) {
        return NULL;
    }
    Library *library = pool_take(&stack_pool, sizeof *library + strlen(loaded.path) + 1);
    if (library != NULL) {
        library->base = loaded.base;
        library->header = loaded_range(&loaded).start / PAGE * PAGE;
        library->code = loaded_range_of(&loaded, loaded_holder(&loaded, address));
        library->unwind_index = loaded_segment(&loaded, PT_GNU_EH_FRAME).start;
        const ElfW(Phdr) *tables = loaded_holder(&loaded, library->unwind_index);
        library->unwind_tables = tables == NULL ? (Range){0, 0} : loaded_range_of(&loaded, tables);
        library->stamp = libraries_stamp((const void *)library->header);
        library->role = role_of(loaded.path, loaded_range(&loaded).start);
        library->came_first = libraries_came_first(&loaded);
        strcpy(library->path, loaded.path);
        PUBLISH(known, library);
    }
    return library;
}

static bool is_still_loaded(const Library *library) {
    return range_is_readable((Range){library->header, library->header + STAMPED_BYTES}) &&
           libraries_stamp((const void *)library->header) == library->stamp;
}

const Library *library_at(uintptr_t address) {
    for (const Library *library = LOAD_ACQUIRE(known); library != NULL; library = library->next) {
        if (range_holds(library->code, address) && is_still_loaded(library)) {
            return library;
        }
    }
    return remember(address);
}
