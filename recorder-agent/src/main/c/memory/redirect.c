// A function's entry in its library's symbol table is changed, so that later libraries, lazy binding and dlsym all
// find the hook. Then the addresses that are already bound are replaced. Wrapping dlopen instead would change whose
// RUNPATH it searches.
#define _GNU_SOURCE
#include "redirect.h"

#include "loaded.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FUNCTIONS = 64 };

typedef struct {
    const Redirect *all;
    size_t count;
    bool only_frees;
    bool failed;
} Pass;

static Range functions[MOST_FUNCTIONS];
static size_t function_count;

static void note_function(Range function) {
    if (function_count < MOST_FUNCTIONS && !redirect_is_inside(function.start)) {
        functions[function_count] = function;
        STORE_RELEASE(function_count, function_count + 1);
    }
}

bool redirect_is_inside(uintptr_t address) {
    for (size_t i = 0, count = LOAD_ACQUIRE(function_count); i < count; i++) {
        if (range_holds(functions[i], address)) {
            return true;
        }
    }
    return false;
}

static uintptr_t real_of(const Pass *pass, size_t i) {
    return pass->only_frees && !pass->all[i].frees ? 0 : *(uintptr_t *)pass->all[i].real;
}

bool redirect_prepare(const Redirect *all, size_t count) {
    Loaded allocator, libc;
    if (!loaded_at(dlsym(RTLD_DEFAULT, "malloc"), &allocator) || !loaded_at((const void *)getpid, &libc) ||
        allocator.dlpi_name[0] == 0) {
        return false;
    }
    bool is_libcs = allocator.dlpi_addr == libc.dlpi_addr;
    watch.glibc = is_libcs && dlsym(RTLD_DEFAULT, "gnu_get_libc_version") != NULL;
    watch.allocator = is_libcs ? (Range){0, 0} : loaded_range(&allocator);
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(RTLD_DEFAULT, all[i].name);
        if (function == NULL && !all[i].optional) {
            return false;
        }
        if (!all[i].optional || range_holds(loaded_range(&allocator), (uintptr_t)function)) {
            *(void **)all[i].real = function;
        }
    }
    cpu_publish_to_all_threads();
    return true;
}

static void redirect_symbols(Pass *pass, size_t i) {
    Loaded library;
    uintptr_t function = real_of(pass, i);
    if (function == 0 || !loaded_at((void *)function, &library)) {
        return;
    }
    ElfW(Sym) *symbols = loaded_table(&library, DT_SYMTAB);
    const char *names = loaded_table(&library, DT_STRTAB);
    for (ElfW(Sym) *symbol = symbols, *end = symbols + loaded_symbol_count(&library); symbol < end; symbol++) {
        if (library.dlpi_addr + symbol->st_value == function && symbol->st_shndx != SHN_UNDEF &&
            strcmp(names + symbol->st_name, pass->all[i].name) == 0) {
            note_function((Range){function, function + symbol->st_size});
            pass->failed |=
                !loaded_store(&library, &symbol->st_value, (uintptr_t)pass->all[i].hook - library.dlpi_addr);
        }
    }
}

static void redirect_word(Pass *pass, const Loaded *library, uintptr_t *word) {
    for (size_t i = 0; i < pass->count && (uintptr_t)word % sizeof *word == 0; i++) {
        if (*word != 0 && *word == real_of(pass, i)) {
            pass->failed |= !loaded_store(library, word, (uintptr_t)pass->all[i].hook);
            return;
        }
    }
}

static void redirect_relocations(Pass *pass, const Loaded *library, int64_t table_tag, int64_t size_tag) {
    const ElfW(Rela) *table = loaded_table(library, table_tag);
    for (size_t i = 0, count = loaded_value(library, size_tag) / sizeof *table; i < count; i++) {
        if (cpu_relocates_address(ELF64_R_TYPE(table[i].r_info))) {
            redirect_word(pass, library, (uintptr_t *)(library->dlpi_addr + table[i].r_offset));
        }
    }
}

static void redirect_library(Pass *pass, const Loaded *library) {
    uintptr_t start = loaded_range(library).start;
    if (start != watch.self.start && start != watch.allocator.start) {
        redirect_relocations(pass, library, DT_RELA, DT_RELASZ);
        redirect_relocations(pass, library, DT_JMPREL, DT_PLTRELSZ);
    }
    // The dynamic linker keeps the allocator in variables. It allocates thread-local data, which may hold pointers.
    Range variables = start == watch.loader.start ? loaded_segment(library, PT_GNU_RELRO) : (Range){0, 0};
    for (uintptr_t at = (variables.start + 7) / 8 * 8; at + 8 <= variables.end; at += 8) {
        redirect_word(pass, library, (uintptr_t *)at);
    }
}

typedef struct Listed {
    struct Listed *next;
    char path[];
} Listed;

static int list_library(Loaded *library, size_t size, void *list) {
    (void)size;
    Listed *entry = malloc(sizeof *entry + strlen(library->dlpi_name) + 1);
    if (entry != NULL) {
        *entry = (Listed){*(Listed **)list};
        strcpy(entry->path, library->dlpi_name);
        *(Listed **)list = entry;
    }
    return entry == NULL;
}

// Opening a library waits until it is fully loaded, and keeps it so. That must not be done inside dl_iterate_phdr.
static void redirect_libraries(Pass *pass) {
    Listed *list = NULL;
    pass->failed |= dl_iterate_phdr(list_library, &list) != 0;
    for (Listed *next; list != NULL; list = next) {
        void *handle = dlopen(list->path[0] == 0 ? NULL : list->path, RTLD_LAZY | RTLD_NOLOAD);
        struct link_map *map;
        Loaded library;
        if (handle != NULL && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && loaded_at(map->l_ld, &library)) {
            redirect_library(pass, &library);
        }
        if (handle != NULL) {
            dlclose(handle);
        }
        next = list->next;
        free(list);
    }
}

// The second pass also catches a free that another thread was binding during the first.
bool redirect_apply(const Redirect *all, size_t count) {
    Pass pass = {all, count, .only_frees = true};
    for (int round = 0; round < 2 && !pass.failed; round++, pass.only_frees = false) {
        for (size_t i = 0; i < count; i++) {
            redirect_symbols(&pass, i);
        }
        redirect_libraries(&pass);
    }
    dlerror();
    return !pass.failed;
}
