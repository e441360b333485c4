// A program may look a function up, compare its address or patch it, so each function has one address for all of the
// program's life. That leaves two ways to a hook:
//
//  - Before the application begins, a function can still be given a new address. That is a jump to the hook, inside the
//    function's own library. Its entry in the symbol table is changed, so that later libraries and dlsym find it too.
//  - After that only calls are led to the hook, in each library as it is loaded. A call through a pointer goes unseen.
//
// Check mode must see every free. So after an attach it takes the second way in the libraries that are there, and the
// first for all that comes later.
#define _GNU_SOURCE
#include "redirect.h"

#include "patch.h"

#include <dlfcn.h>
#include <string.h>

enum { MOST_FUNCTIONS = 128 };

typedef struct {
    const Redirect *redirect;
    Range real;
    uintptr_t new_address; // 0 while it has its own
} Function;

static Function functions[MOST_FUNCTIONS];
static size_t function_count;
static Range all_functions = {UINTPTR_MAX, 0};

static bool only_frees, failed, has_second_allocator;

bool redirect_is_inside(uintptr_t address) {
    for (size_t i = 0; range_holds(all_functions, address) && i < function_count; i++) {
        if (range_holds(functions[i].real, address)) {
            return true;
        }
    }
    return false;
}

static bool is_due(const Function *function) {
    return !only_frees || function->redirect->frees;
}

// Of several names for one function, the first that was added counts.
static const Function *function_at(uintptr_t address) {
    for (size_t i = 0; i < function_count; i++) {
        if (functions[i].real.start == address) {
            return is_due(&functions[i]) ? &functions[i] : NULL;
        }
    }
    return NULL;
}

static const Function *function_named(const char *name) {
    for (size_t i = 0; i < function_count; i++) {
        if (functions[i].redirect->name[0] == name[0] && strcmp(functions[i].redirect->name, name) == 0) {
            return function_at(functions[i].real.start);
        }
    }
    return NULL;
}

static bool defines(const Loaded *library, const ElfW(Sym) * symbol, uintptr_t address) {
    return symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
           library->base + symbol->st_value == address;
}

static size_t size_of(const Loaded *library, uintptr_t function) {
    const ElfW(Sym) *symbols = loaded_table(library, DT_SYMTAB);
    for (size_t i = 0, count = loaded_symbol_count(library); i < count; i++) {
        if (defines(library, &symbols[i], function)) {
            return symbols[i].st_size;
        }
    }
    return 0;
}

bool redirect_add(const Redirect *all, size_t count) {
    uintptr_t allocate = (uintptr_t)dlsym(RTLD_DEFAULT, "malloc");
    for (const Redirect *redirect = all; redirect < all + count && function_count < MOST_FUNCTIONS; redirect++) {
        uintptr_t address = (uintptr_t)dlsym(RTLD_DEFAULT, redirect->name);
        Loaded library;
        // What the program itself seems to define may be only a jump through a slot of its own.
        bool found = loaded_at(address, &library) && library.path[0] != 0 &&
                     (redirect->reach != IF_ALLOCATORS || loaded_holder(&library, allocate) != NULL);
        if (found) {
            *(uintptr_t *)redirect->real = address;
            Range code = {address, address + size_of(&library, address)};
            functions[function_count++] = (Function){redirect, code, 0};
            all_functions.start = code.start < all_functions.start ? code.start : all_functions.start;
            all_functions.end = code.end > all_functions.end ? code.end : all_functions.end;
        } else if (redirect->reach == NEEDED) {
            return false;
        }
    }
    dlerror();
    return true;
}

// With no room in its library, only dladdr can tell the difference.
static void give_new_address(Function *function) {
    Loaded library;
    if (!loaded_at(function->real.start, &library)) {
        return;
    }
    Entrance entrance = {.hook = (uintptr_t)function->redirect->hook, .real = function->real.start};
    if (function->redirect->describe_common_path != NULL) {
        function->redirect->describe_common_path(&entrance);
    }
    uintptr_t place = patch_add_entrance(&library, &entrance);
    function->new_address = place != 0 ? place : entrance.hook;
    ElfW(Sym) *symbols = loaded_table(&library, DT_SYMTAB);
    for (size_t i = 0, count = loaded_symbol_count(&library); i < count; i++) {
        if (defines(&library, &symbols[i], function->real.start)) {
            failed |= !patch_word(&library, &symbols[i].st_value, function->new_address - library.base);
        }
    }
}

static void redirect_pointer(const Loaded *library, uintptr_t *word) {
    const Function *function = (uintptr_t)word % sizeof *word == 0 ? function_at(*word) : NULL;
    if (function != NULL && function->new_address != 0) {
        failed |= !patch_word(library, word, function->new_address);
    }
}

static Range code_of(const Loaded *library, size_t segment) {
    const ElfW(Phdr) *header = &library->segments[segment];
    return header->p_type == PT_LOAD && (header->p_flags & PF_X) != 0 ? loaded_range_of(library, header)
                                                                      : (Range){0, 0};
}

// A library that takes a function's address calls it through the same slot. Those calls then get a slot of their own.
static void redirect_calls_through(const Loaded *library, uintptr_t *slot, uintptr_t hook) {
    bool only_calls = true;
    for (size_t i = 0; i < library->segment_count; i++) {
        only_calls = only_calls && cpu_only_calls(code_of(library, i), (uintptr_t)slot);
    }
    if (only_calls) {
        failed |= !patch_word(library, slot, hook);
        return;
    }
    uintptr_t own_slot = 0;
    for (size_t i = 0; i < library->segment_count; i++) {
        for (Range code = code_of(library, i); (code.start = cpu_find_call(code, (uintptr_t)slot)) != 0;) {
            own_slot = own_slot != 0 ? own_slot : patch_add_word(library, hook);
            if (own_slot == 0 || !patch_distance(library, code.start, (int32_t)(own_slot - (code.start + 4)))) {
                return;
            }
        }
    }
}

typedef struct {
    const ElfW(Rela) * start, *end;
} Relocations;

static Relocations relocations_of(const Loaded *library, int64_t table_tag, int64_t size_tag) {
    const ElfW(Rela) *table = loaded_table(library, table_tag);
    return (Relocations){table, table == NULL ? NULL : table + loaded_value(library, size_tag) / sizeof *table};
}

static uintptr_t *word_of(const Loaded *library, const ElfW(Rela) * relocation) {
    return (uintptr_t *)(library->base + relocation->r_offset);
}

void redirect_data(const Loaded *library) {
    Relocations all = relocations_of(library, DT_RELA, DT_RELASZ);
    for (const ElfW(Rela) *each = all.start; each != all.end; each++) {
        Relocation kind = cpu_relocation(ELF64_R_TYPE(each->r_info));
        const Function *function = kind == RELOCATION_GOT_SLOT ? function_at(*word_of(library, each)) : NULL;
        if (function != NULL && function->new_address == 0) {
            redirect_calls_through(library, word_of(library, each), (uintptr_t)function->redirect->hook);
        } else if (kind != RELOCATION_OTHER) {
            redirect_pointer(library, word_of(library, each));
        }
    }
    // The dynamic linker keeps the allocator in variables. It allocates thread-local data, which may hold pointers.
    bool is_loader = loaded_range(library).start == watch.loader.start;
    Range variables = is_loader ? loaded_segment(library, PT_GNU_RELRO) : (Range){0, 0};
    for (uintptr_t at = (variables.start + 7) / 8 * 8; at + 8 <= variables.end; at += 8) {
        redirect_pointer(library, (uintptr_t *)at);
    }
}

static bool is_allocators(const Function *function) {
    return function->redirect->reach == NEEDED || function->redirect->reach == IF_ALLOCATORS;
}

// With RTLD_DEEPBIND a library prefers the allocator that it was linked with. Only a slot that is bound can tell.
static bool uses_hooked_allocator(const Loaded *library) {
    Relocations all = relocations_of(library, DT_JMPREL, DT_PLTRELSZ);
    bool uses = !has_second_allocator;
    for (const ElfW(Rela) *each = all.start; each != all.end && !uses; each++) {
        for (size_t i = 0; i < function_count; i++) {
            uintptr_t bound = *word_of(library, each);
            uses |= is_allocators(&functions[i]) &&
                    (bound == functions[i].real.start || bound == (uintptr_t)functions[i].redirect->hook);
        }
    }
    return uses;
}

// Until its first call, a slot leads to code in its own library that asks the dynamic linker.
static const Function *unbound_function(const Loaded *library, const ElfW(Rela) * relocation) {
    const ElfW(Sym) *symbol = (const ElfW(Sym) *)loaded_table(library, DT_SYMTAB) + ELF64_R_SYM(relocation->r_info);
    const Function *function = function_named((const char *)loaded_table(library, DT_STRTAB) + symbol->st_name);
    bool is_its_own = defines(library, symbol, *word_of(library, relocation));
    return function == NULL || function->new_address != 0 || is_its_own ? NULL : function;
}

bool redirect_call_slots(const Loaded *library) {
    Relocations all = relocations_of(library, DT_JMPREL, DT_PLTRELSZ);
    Range own_code = loaded_code(library);
    bool settled = true;
    for (const ElfW(Rela) *each = all.start; each != all.end; each++) {
        if (cpu_relocation(ELF64_R_TYPE(each->r_info)) != RELOCATION_CALL_SLOT) {
            continue;
        }
        uintptr_t *slot = word_of(library, each);
        const Function *function = function_at(*slot);
        if (function == NULL && range_holds(own_code, *slot) && (function = unbound_function(library, each)) != NULL) {
            settled = false;
            function = !is_allocators(function) || uses_hooked_allocator(library) ? function : NULL;
        }
        if (function != NULL) {
            uintptr_t hook = (uintptr_t)function->redirect->hook;
            failed |= !patch_word(library, slot, function->new_address != 0 ? function->new_address : hook);
        }
    }
    return settled;
}

const uintptr_t *redirect_only_in(const Loaded *library, const char *name, void *hook) {
    const ElfW(Sym) *symbols = loaded_table(library, DT_SYMTAB);
    const char *names = loaded_table(library, DT_STRTAB);
    Relocations all = relocations_of(library, DT_JMPREL, DT_PLTRELSZ);
    for (const ElfW(Rela) *each = all.start; each != all.end; each++) {
        if (cpu_relocation(ELF64_R_TYPE(each->r_info)) == RELOCATION_CALL_SLOT &&
            strcmp(names + symbols[ELF64_R_SYM(each->r_info)].st_name, name) == 0) {
            return patch_word(library, word_of(library, each), (uintptr_t)hook) ? word_of(library, each) : NULL;
        }
    }
    return NULL;
}

void redirect_note_allocator(const Loaded *library) {
    const ElfW(Sym) *symbols = loaded_table(library, DT_SYMTAB);
    const char *names = loaded_table(library, DT_STRTAB);
    // Before glibc 2.32 the dynamic linker exports the small allocator with which it starts.
    bool matters = settings.attached && loaded_range(library).start != watch.loader.start;
    for (size_t i = 0, count = matters ? loaded_symbol_count(library) : 0; i < count; i++) {
        has_second_allocator |= symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, "malloc") == 0 &&
                                !redirect_is_inside(library->base + symbols[i].st_value);
    }
}

void redirect_begin_round(bool frees_only) {
    only_frees = frees_only;
    cpu_publish_to_all_threads();
}

void redirect_give_addresses(void) {
    for (Function *function = functions; function < functions + function_count; function++) {
        if (function == function_at(function->real.start) && function->new_address == 0 &&
            function->redirect->reach != ONLY_CALLS) {
            give_new_address(function);
        }
    }
}

bool redirect_has_failed(void) {
    return failed;
}
