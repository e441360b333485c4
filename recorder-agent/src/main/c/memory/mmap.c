#define _GNU_SOURCE
#include "allocator.h"
#include "gone.h"

#include "redirect.h"

#include <errno.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef void *Map(void *, size_t, int, int, int, off_t);
static Map *real_mmap, *real_mmap64;
static int (*real_munmap)(void *, size_t);
static void *(*real_mremap)(void *, size_t, size_t, int, ...);

static Range pages_at(const void *address, size_t size) {
    return (Range){(uintptr_t)address, (uintptr_t)address + (size + PAGE - 1) / PAGE * PAGE};
}

// The JVM's mappings are its heap and code, and those of an allocator are counted as its blocks.
static void offer_mapping(void *address, size_t size, Sort sort, const void *caller) {
    size_t length = pages_at(address, size).end - (uintptr_t)address;
    if (!range_holds(watch.jvm, (uintptr_t)caller) && sampling_is_due(length)) {
        sampling_offer(address, length, length, 0, sort, caller);
    }
}

// A device's pages must not be read, and the kernel can drop those that are only read from a disk.
OWN_FRAME static bool is_shared_memory(int file, int protection) {
    int error = errno;
    union {
        struct stat file;
        struct statfs system;
    } about;
    bool is = syscall(SYS_fstat, file, &about) == 0 && S_ISREG(about.file.st_mode) &&
              ((protection & PROT_WRITE) != 0 ||
               (syscall(SYS_fstatfs, file, &about) == 0 && about.system.f_type == TMPFS_MAGIC));
    errno = error;
    return is;
}

// An allocator chooses its addresses, or takes more than it may ever use.
static Sort sort_of_anonymous(const void *wanted, int protection, int flags) {
    if ((protection & PROT_WRITE) == 0) {
        return SORT_RESERVED;
    }
    return (flags & MAP_SHARED) != 0                        ? SORT_SHARED
           : wanted != NULL || (flags & MAP_NORESERVE) != 0 ? SORT_ARENA
                                                            : SORT_MAPPING;
}

static inline void *map_and_offer(Map *map, void *wanted, size_t size, int protection, int flags, int file,
                                  off_t offset, const void *caller) {
    void *address = map(wanted, size, protection, flags, file, offset);
    if (address == MAP_FAILED) {
        return address;
    }
    if ((flags & MAP_FIXED) != 0) {
        mappings_remove(pages_at(address, size));
    }
    if ((flags & MAP_ANONYMOUS) != 0) {
        offer_mapping(address, size, sort_of_anonymous(wanted, protection, flags), caller);
    } else if ((flags & MAP_SHARED) != 0 && !range_holds(watch.jvm, (uintptr_t)caller) &&
               is_shared_memory(file, protection)) {
        offer_mapping(address, size, SORT_SHARED, caller);
    }
    return address;
}

// A preloaded library may define one of these and not the other.
static void *hook_mmap(void *wanted, size_t size, int protection, int flags, int file, off_t offset) {
    return map_and_offer(real_mmap, wanted, size, protection, flags, file, offset, CALLER);
}

static void *hook_mmap64(void *wanted, size_t size, int protection, int flags, int file, off_t offset) {
    return map_and_offer(real_mmap64, wanted, size, protection, flags, file, offset, CALLER);
}

static int hook_munmap(void *address, size_t size) {
    gone_note_unmap(pages_at(address, size), CALLER);
    mappings_remove(pages_at(address, size));
    return real_munmap(address, size);
}

// Only of a mapping that was sampled is it known that it counts.
static void *hook_mremap(void *old, size_t old_size, size_t size, int flags, void *wanted) {
    Sort sort = mappings_remove(pages_at(old, old_size));
    void *address = real_mremap(old, old_size, size, flags, wanted);
    if (address != MAP_FAILED && (address != old || size < old_size)) {
        gone_note_unmap(pages_at(old, old_size), CALLER);
    }
    if (is_mapping(sort)) {
        offer_mapping(address != MAP_FAILED ? address : old, address != MAP_FAILED ? size : old_size, sort, CALLER);
    }
    return address;
}

void mmap_prepare(void) {
    static const Redirect redirects[] = {{"mmap", hook_mmap, &real_mmap, ONLY_CALLS, true, NULL},
                                         {"mmap64", hook_mmap64, &real_mmap64, ONLY_CALLS, true, NULL},
                                         {"munmap", hook_munmap, &real_munmap, ONLY_CALLS, true, NULL},
                                         {"mremap", hook_mremap, &real_mremap, ONLY_CALLS, true, NULL}};
    redirect_add(redirects, sizeof redirects / sizeof *redirects);
}
