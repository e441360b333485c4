#define _GNU_SOURCE
#include "loaded.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static Range range_of(const Loaded *library, const ElfW(Phdr) * segment) {
    uintptr_t start = library->dlpi_addr + segment->p_vaddr;
    return (Range){start, start + segment->p_memsz};
}

// From the first segment to the end of the last that has these flags.
static Range span(const Loaded *library, uint32_t flags) {
    Range all = loaded_segment(library, PT_LOAD);
    for (int i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type == PT_LOAD && (library->dlpi_phdr[i].p_flags & flags) == flags) {
            all.end = range_of(library, &library->dlpi_phdr[i]).end;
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

bool loaded_holds(const Loaded *library, uintptr_t address) {
    for (int i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type == PT_LOAD &&
            range_holds(range_of(library, &library->dlpi_phdr[i]), address)) {
            return true;
        }
    }
    return false;
}

Range loaded_segment(const Loaded *library, uint32_t type) {
    for (int i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type == type) {
            return range_of(library, &library->dlpi_phdr[i]);
        }
    }
    return (Range){0, 0};
}

typedef struct {
    uintptr_t address;
    Loaded *found;
} Search;

static int keep_if_holder(Loaded *library, size_t size, void *context) {
    (void)size;
    Search *search = context;
    *search->found = *library;
    return loaded_holds(library, search->address);
}

bool loaded_at(const void *address, Loaded *library) {
    return dl_iterate_phdr(keep_if_holder, &(Search){(uintptr_t)address, library}) != 0;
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
    return (void *)(table != 0 && table < library->dlpi_addr ? table + library->dlpi_addr : table);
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

static int protection_at(const Loaded *library, uintptr_t address) {
    // The dynamic linker rounds both ends of this segment down.
    Range fixed = loaded_segment(library, PT_GNU_RELRO);
    if (range_holds((Range){fixed.start / PAGE * PAGE, fixed.end / PAGE * PAGE}, address)) {
        return PROT_READ;
    }
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && range_holds(range_of(library, segment), address)) {
            return PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) | (segment->p_flags & PF_X ? PROT_EXEC : 0);
        }
    }
    return PROT_NONE;
}

// The kernel makes an atomic change of nothing to the word, or fails if it cannot.
static bool is_writable(uintptr_t *word) {
    return syscall(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 0, 0, word, FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0)) >=
           0;
}

bool loaded_store(const Loaded *library, uintptr_t *word, uintptr_t value) {
    // A profiler may have made the page writable for its own patches, and counts on it staying so.
    if (is_writable(word)) {
        __atomic_store_n(word, value, __ATOMIC_RELEASE);
        return true;
    }
    void *page = (void *)((uintptr_t)word / PAGE * PAGE);
    int protection = protection_at(library, (uintptr_t)word);
    if (protection == PROT_NONE || mprotect(page, PAGE, protection | PROT_WRITE) != 0) {
        return false;
    }
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
    mprotect(page, PAGE, protection);
    return true;
}
