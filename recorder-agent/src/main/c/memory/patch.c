#define _GNU_SOURCE
#include "patch.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STAYS_WRITABLE = -1, REFUSED = -2 };

static int protection_at(const Loaded *library, uintptr_t address) {
    // The dynamic linker rounds both ends of this segment down.
    Range fixed = loaded_segment(library, PT_GNU_RELRO);
    if (range_holds((Range){fixed.start / PAGE * PAGE, fixed.end / PAGE * PAGE}, address)) {
        return PROT_READ;
    }
    const ElfW(Phdr) *segment = loaded_holder(library, address);
    return segment == NULL
               ? REFUSED
               : PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) | (segment->p_flags & PF_X ? PROT_EXEC : 0);
}

// The kernel makes an atomic change of nothing to the word, or fails if it cannot.
static bool is_writable(uintptr_t address) {
    uintptr_t word = address / 4 * 4;
    return syscall(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 0, 0, word, FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0)) >=
           0;
}

// Makes the address's page writable, and returns what to give to close_page, or REFUSED.
static int open_page(const Loaded *library, uintptr_t address) {
    // A profiler may have made the page writable for its own patches, and counts on it staying so.
    if (is_writable(address)) {
        return STAYS_WRITABLE;
    }
    int protection = protection_at(library, address);
    return protection != REFUSED && mprotect((void *)(address / PAGE * PAGE), PAGE, protection | PROT_WRITE) == 0
               ? protection
               : REFUSED;
}

static void close_page(uintptr_t address, int protection) {
    if (protection != STAYS_WRITABLE) {
        mprotect((void *)(address / PAGE * PAGE), PAGE, protection);
    }
}

bool patch_word(const Loaded *library, uintptr_t *word, uintptr_t value) {
    int protection = open_page(library, (uintptr_t)word);
    if (protection != REFUSED) {
        STORE_RELEASE(*word, value);
        close_page((uintptr_t)word, protection);
    }
    return protection != REFUSED;
}

bool patch_distance(const Loaded *library, uintptr_t place, int32_t distance) {
    typedef int32_t __attribute__((aligned(1))) Unaligned;
    int protection = open_page(library, place);
    if (protection != REFUSED) {
        *(volatile Unaligned *)place = distance;
        close_page(place, protection);
    }
    return protection != REFUSED;
}

// The segment's size is raised as well, so that dladdr and its like count the new bytes as the library's.
static uintptr_t patch_grow(const Loaded *library, size_t size, uint32_t flags) {
    for (size_t i = 0; i < library->segment_count; i++) {
        const ElfW(Phdr) *segment = &library->segments[i];
        Range range = loaded_range_of(library, segment);
        uintptr_t place = (range.end + size - 1) / size * size, page_end = (range.end + PAGE - 1) / PAGE * PAGE;
        if (segment->p_type == PT_LOAD && (segment->p_flags & (flags | PF_W)) == flags && place + size <= page_end &&
            loaded_holder(library, place) == NULL && loaded_holder(library, page_end - 1) == NULL) {
            return patch_word(library, (uintptr_t *)&segment->p_memsz, place + size - range.start) ? place : 0;
        }
    }
    return 0;
}

uintptr_t patch_add_word(const Loaded *library, uintptr_t value) {
    uintptr_t place = patch_grow(library, sizeof value, PF_R);
    return place != 0 && patch_word(library, (uintptr_t *)place, value) ? place : 0;
}

uintptr_t patch_add_entrance(const Loaded *library, const Entrance *entrance) {
    size_t size = cpu_entrance_size(entrance);
    uintptr_t place = patch_grow(library, size, PF_X);
    int protection = place == 0 ? REFUSED : open_page(library, place);
    if (protection == REFUSED) {
        return 0;
    }
    cpu_write_entrance(entrance, (uint8_t *)place);
    __builtin___clear_cache((char *)place, (char *)place + size);
    close_page(place, protection);
    return place;
}
