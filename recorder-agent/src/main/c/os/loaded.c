// dl_iterate_phdr and dladdr wait for locks that the program's own threads may hold for as long as they like. So
// libraries are found in the list that the dynamic linker keeps for debuggers. Another thread may be changing that, and
// each address from it is checked before it is read.
#define _GNU_SOURCE
#include "loaded.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_LIBRARIES = 8192, MOST_FIXED = 64 };

static const struct link_map *program;

// Those that were linked for a fixed address, by prelink or as a program. Their ELF header is not at their base.
static Loaded fixed[MOST_FIXED];
static size_t fixed_count;

// The kernel compares the word with 0, and then wakes and moves no thread.
static bool is_readable(uintptr_t word) {
    return syscall(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, word, 0) >= 0 || errno == EAGAIN;
}

bool range_is_readable(Range range) {
    uintptr_t page = range.start / SMALLEST_PAGE * SMALLEST_PAGE;
    while (page < range.end && is_readable(page)) {
        page += SMALLEST_PAGE;
    }
    return range.start < range.end && page >= range.end;
}

static bool can_read(const void *start, size_t size) {
    return range_is_readable((Range){(uintptr_t)start, (uintptr_t)start + size});
}

Loaded loaded_from(const struct dl_phdr_info *listed) {
    return (Loaded){listed->dlpi_addr, listed->dlpi_name, listed->dlpi_phdr, listed->dlpi_phnum};
}

static int keep_if_fixed(struct dl_phdr_info *listed, size_t size, void *unused) {
    (void)size, (void)unused;
    Loaded library = loaded_from(listed);
    if (loaded_range(&library).start != library.base) {
        fixed[fixed_count++] = library;
    }
    return fixed_count == MOST_FIXED;
}

__attribute__((constructor)) static void find_list(void) {
    void *handle = dlopen(NULL, RTLD_LAZY);
    if (handle != NULL) {
        dlinfo(handle, RTLD_DI_LINKMAP, &program);
    }
    dl_iterate_phdr(keep_if_fixed, NULL);
}

static bool read_header(const struct link_map *entry, Loaded *library) {
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)entry->l_addr;
    if (!can_read(header, sizeof *header) || __builtin_memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    *library =
        (Loaded){entry->l_addr, entry->l_name, (const ElfW(Phdr) *)(entry->l_addr + header->e_phoff), header->e_phnum};
    return can_read(library->segments, library->segment_count * sizeof(ElfW(Phdr))) &&
           loaded_segment(library, PT_DYNAMIC).start == (uintptr_t)entry->l_ld && can_read(library->path, 1);
}

bool loaded_at(uintptr_t address, Loaded *library) {
    for (size_t i = 0; i < fixed_count; i++) {
        if (loaded_holder(&fixed[i], address) != NULL) {
            *library = fixed[i];
            return true;
        }
    }
    // A library that does not hold the address may be unloaded at any time, so only likely ones have their header read.
    const struct link_map *entry = program;
    for (int i = 0; i < MOST_LIBRARIES && entry != NULL && can_read(entry, sizeof *entry); i++, entry = entry->l_next) {
        if (range_holds((Range){entry->l_addr, (uintptr_t)entry->l_ld}, address) && read_header(entry, library) &&
            loaded_holder(library, address) != NULL) {
            return true;
        }
    }
    return false;
}

Range loaded_range_of(const Loaded *library, const ElfW(Phdr) * segment) {
    uintptr_t start = library->base + segment->p_vaddr;
    return (Range){start, start + segment->p_memsz};
}

// From the first segment to the end of the last that has these flags.
static Range span(const Loaded *library, uint32_t flags) {
    Range all = loaded_segment(library, PT_LOAD);
    for (size_t i = 0; i < library->segment_count; i++) {
        if (library->segments[i].p_type == PT_LOAD && (library->segments[i].p_flags & flags) == flags) {
            all.end = loaded_range_of(library, &library->segments[i]).end;
        }
    }
    return all;
}

Range loaded_range(const Loaded *library) {
    return span(library, 0);
}

Range loaded_code(const Loaded *library) {
    return span(library, PF_X);
}

const ElfW(Phdr) * loaded_holder(const Loaded *library, uintptr_t address) {
    for (size_t i = 0; i < library->segment_count; i++) {
        const ElfW(Phdr) *segment = &library->segments[i];
        if (segment->p_type == PT_LOAD && range_holds(loaded_range_of(library, segment), address)) {
            return segment;
        }
    }
    return NULL;
}

Range loaded_segment(const Loaded *library, uint32_t type) {
    for (size_t i = 0; i < library->segment_count; i++) {
        if (library->segments[i].p_type == type) {
            return loaded_range_of(library, &library->segments[i]);
        }
    }
    return (Range){0, 0};
}

uintptr_t loaded_value(const Loaded *library, int64_t tag) {
    const ElfW(Dyn) *entry = (const ElfW(Dyn) *)loaded_segment(library, PT_DYNAMIC).start;
    for (; entry != NULL && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

// Some dynamic linkers relocate these addresses, and some do not.
void *loaded_table(const Loaded *library, int64_t tag) {
    uintptr_t table = loaded_value(library, tag);
    return (void *)(table != 0 && table < library->base ? table + library->base : table);
}

// Only the hash table knows it. In GNU's, the last symbol ends the chain of the highest bucket.
size_t loaded_symbol_count(const Loaded *library) {
    const uint32_t *classic = loaded_table(library, DT_HASH);
    const uint32_t *gnu = loaded_table(library, DT_GNU_HASH);
    if (gnu == NULL) {
        return classic == NULL ? 0 : classic[1];
    }
    uint32_t bucket_count = gnu[0], first_hashed = gnu[1], last = 0;
    const uint32_t *buckets = gnu + 4 + gnu[2] * (sizeof(ElfW(Addr)) / 4);
    for (uint32_t i = 0; i < bucket_count; i++) {
        last = buckets[i] > last ? buckets[i] : last;
    }
    if (last < first_hashed) {
        return first_hashed;
    }
    while ((buckets[bucket_count + last - first_hashed] & 1) == 0) {
        last++;
    }
    return last + 1;
}

Range loaded_function(const Loaded *library, const char *name) {
    const ElfW(Sym) *symbols = loaded_table(library, DT_SYMTAB);
    const char *names = loaded_table(library, DT_STRTAB);
    for (size_t i = 0, count = loaded_symbol_count(library); i < count; i++) {
        if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0) {
            return (Range){library->base + symbols[i].st_value,
                           library->base + symbols[i].st_value + symbols[i].st_size};
        }
    }
    return (Range){0, 0};
}
