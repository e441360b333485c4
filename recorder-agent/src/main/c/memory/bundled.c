// A jemalloc that is a library of its own, as LWJGL's is. Nobody has looked its functions up when it has just been
// loaded, so it is enough to change its table of symbols. An allocator inside another library is called directly, and
// only its mappings are seen.
#define _GNU_SOURCE
#include "allocator.h"

#include "late.h"
#include "patch.h"

#include <string.h>

static const Library *hooked;

// Until a call comes, all may be going round the hooks. Then the library's mappings must go on counting.
static inline void note_call(void) {
    if (!LIKELY(LOAD_RELAXED(watch.bundled) == hooked)) {
        STORE_RELEASE(watch.bundled, hooked);
    }
}

static inline void *offer(void *address, size_t size, size_t filled, const void *caller) {
    return sampling_is_due(size) ? sampling_offer(address, size, filled, 0, SORT_BUNDLED, caller) : address;
}

OWN_FRAME static void *resize_and_offer(void *old, size_t size, size_t c, Resize *resize, const void *caller) {
    Block removed;
    bool was_sampled = blocks_may_hold(old) && blocks_remove(old, &removed);
    void *address = resize(old, size, c);
    if (was_sampled) {
        frees_end_resize(&removed, address, size, caller);
    }
    return offer(address, size, size, caller);
}

// clang-format off
#define RELEASERS(X) X(free) X(dallocx) X(sdallocx) X(free_sized) X(free_aligned_sized)
#define RESIZERS(X) X(realloc) X(rallocx)
#define ALLOCATORS(X) X(malloc, a) X(mallocx, a) X(calloc, a * b) X(aligned_alloc, b) X(memalign, b) X(valloc, a)

#define RELEASER(name)                                                 \
    static Release *real_##name;                                       \
    static void hook_##name(void *address, size_t b, size_t c) {       \
        if (blocks_may_hold(address)) {                                \
            late_forget(address, CALLER);                              \
        }                                                              \
        real_##name(address, b, c);                                    \
    }
#define RESIZER(name)                                                  \
    static Resize *real_##name;                                        \
    static void *hook_##name(void *old, size_t size, size_t c) {       \
        note_call();                                                   \
        return resize_and_offer(old, size, c, real_##name, CALLER);    \
    }
#define ALLOCATOR(name, size)                                          \
    static Allocate *real_##name;                                      \
    static void *hook_##name(size_t a, size_t b, size_t c) {           \
        note_call();                                                   \
        return offer(real_##name(a, b, c), size, 0, CALLER);           \
    }

RELEASERS(RELEASER)
RESIZERS(RESIZER)
ALLOCATORS(ALLOCATOR)
// clang-format on

static int (*real_posix_memalign)(void **, size_t, size_t);

static int hook_posix_memalign(void **result, size_t alignment, size_t size) {
    note_call();
    int error = real_posix_memalign(result, alignment, size);
    offer(error == 0 ? *result : NULL, size, 0, CALLER);
    return error;
}

#define FUNCTION(name) {#name, hook_##name, &real_##name},
#define SIZED_FUNCTION(name, size) FUNCTION(name)

// Those that free come first.
static const struct {
    const char *name;
    void *hook, *real;
} functions[] = {RELEASERS(FUNCTION) RESIZERS(FUNCTION) ALLOCATORS(SIZED_FUNCTION) FUNCTION(posix_memalign)};

typedef struct {
    ElfW(Sym) * symbols;
    const char *names;
    size_t count;
} Exports;

// Empty for all but a function that the library defines.
static const char *function_name(Exports exports, size_t index) {
    const ElfW(Sym) *symbol = &exports.symbols[index];
    return symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC ? exports.names + symbol->st_name
                                                                                       : "";
}

// Returns the length of the prefix, or 0 unless the library has jemalloc's functions and no others.
static size_t prefix_of_jemalloc(Exports exports) {
    enum { MOST_SYMBOLS = 1024 };
    static const char telling[] = "sdallocx";
    const char *known = NULL;
    for (size_t i = 0; i < exports.count && exports.count < MOST_SYMBOLS; i++) {
        const char *found = strstr(function_name(exports, i), telling);
        known = found != NULL && strcmp(found, telling) == 0 ? function_name(exports, i) : known;
    }
    size_t length = known == NULL ? 0 : strlen(known) - strlen(telling);
    for (size_t i = 0; i < exports.count && length > 0; i++) {
        const char *name = function_name(exports, i);
        length = name[0] == 0 || name[0] == '_' || strncmp(name, known, length) == 0 ? length : 0;
    }
    return length;
}

static void redirect_symbol(const Loaded *library, ElfW(Sym) * symbol, size_t function) {
    uintptr_t address = library->base + symbol->st_value;
    if (range_holds(hooked->code, address)) {
        STORE_RELEASE(*(uintptr_t *)functions[function].real, address);
        cpu_publish_to_all_threads();
        patch_word(library, &symbol->st_value, (uintptr_t)functions[function].hook - library->base);
    }
}

void bundled_consider(const Loaded *library) {
    Exports exports = {loaded_table(library, DT_SYMTAB), loaded_table(library, DT_STRTAB),
                       loaded_symbol_count(library)};
    size_t prefix = hooked == NULL || hooked->base == library->base ? prefix_of_jemalloc(exports) : 0;
    if (prefix == 0 || (hooked = library_at(loaded_code(library).end - 1)) == NULL) {
        return;
    }
    for (size_t function = 0; function < sizeof functions / sizeof *functions; function++) {
        for (size_t i = 0; i < exports.count; i++) {
            const char *name = function_name(exports, i);
            if (strlen(name) > prefix && strcmp(name + prefix, functions[function].name) == 0) {
                redirect_symbol(library, &exports.symbols[i], function);
            }
        }
    }
}

void bundled_review(void) {
    if (hooked != NULL && library_at(hooked->code.start) != hooked) {
        hooked = NULL;
        STORE_RELEASE(watch.bundled, NULL);
    }
}
