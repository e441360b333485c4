#define _GNU_SOURCE
#include "symbols.h"

#include "pool.h"
#include "regions.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILES = 256, MAX_NAME = 512, SYMBOLS_AT_ONCE = 256, CACHE_BITS = 12, MAX_ID = 32 };

#ifdef HAS_DEMANGLER
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);
#else
#define __cxa_demangle(name, buffer, length, status) NULL
#endif

// A table of symbols. It is read through the kernel, since its file may have been cut short or its library unloaded.
typedef struct Symbols {
    struct Symbols *next;
    uint64_t stamp;
    uintptr_t table, names;
    size_t count;
    char build[2 * MAX_ID + 1]; // empty if the file has not been seen
} Symbols;

// It serves every load of one build of a library.
typedef struct Name {
    struct Name *next;
    uint64_t key;
    char text[];
} Name;

static Symbols *files, room_for_files[MAX_FILES];
static int64_t file_count;
static Name *names[1 << CACHE_BITS];

static const Symbols *kept(uint64_t stamp) {
    const Symbols *symbols = LOAD_ACQUIRE(files);
    while (symbols != NULL && symbols->stamp != stamp) {
        symbols = symbols->next;
    }
    return symbols;
}

static bool read_section(int file, const ElfW(Ehdr) * header, size_t index, ElfW(Shdr) * section) {
    return pread(file, section, sizeof *section, (off_t)(header->e_shoff + index * sizeof *section)) == sizeof *section;
}

static uintptr_t map_section(int file, const ElfW(Shdr) * section) {
    size_t slack = section->sh_offset % PAGE;
    void *pages =
        mmap(NULL, slack + section->sh_size, PROT_READ, MAP_PRIVATE, file, (off_t)(section->sh_offset - slack));
    return pages == MAP_FAILED ? 0 : (uintptr_t)pages + slack;
}

// Leaves the text alone unless the section is a build id.
static void read_build_id(int file, const ElfW(Shdr) * section, char *text) {
    struct {
        ElfW(Nhdr) header;
        char name[4];
        uint8_t id[MAX_ID];
    } note;
    bool is_id = section->sh_type == SHT_NOTE &&
                 pread(file, &note, sizeof note, (off_t)section->sh_offset) == sizeof note &&
                 note.header.n_type == NT_GNU_BUILD_ID && memcmp(note.name, "GNU", sizeof note.name) == 0;
    for (size_t i = 0; is_id && note.header.n_descsz <= MAX_ID && i < note.header.n_descsz; i++) {
        snprintf(text + 2 * i, 3, "%02x", note.id[i]);
    }
}

// The full table if the file has one, and otherwise that of its exported functions.
static void keep_file(int file) {
    union {
        ElfW(Ehdr) header;
        uint64_t words[STAMPED_BYTES / 8];
    } start;
    if (pread(file, &start, sizeof start, 0) != sizeof start || memcmp(start.header.e_ident, ELFMAG, SELFMAG) != 0 ||
        kept(libraries_stamp(&start)) != NULL) {
        return;
    }
    Symbols found = {.stamp = libraries_stamp(&start)};
    struct stat about;
    if (fstat(file, &about) == 0) {
        snprintf(found.build, sizeof found.build, "%lld@%lld", (long long)about.st_size,
                 about.st_mtim.tv_sec * 1000LL + about.st_mtim.tv_nsec / 1000000);
    }
    ElfW(Shdr) table = {0}, section;
    for (size_t i = 0; i < start.header.e_shnum && read_section(file, &start.header, i, &section); i++) {
        read_build_id(file, &section, found.build);
        table = section.sh_type == SHT_SYMTAB || (section.sh_type == SHT_DYNSYM && table.sh_type != SHT_SYMTAB)
                    ? section
                    : table;
    }
    bool wanted = table.sh_size > 0 && read_section(file, &start.header, table.sh_link, &section);
    int64_t index = wanted ? __atomic_fetch_add(&file_count, 1, __ATOMIC_RELAXED) : MAX_FILES;
    if (index < MAX_FILES) {
        Symbols *symbols = &room_for_files[index];
        *symbols = found;
        symbols->table = map_section(file, &table);
        symbols->names = map_section(file, &section);
        symbols->count = table.sh_size / sizeof(ElfW(Sym));
        PUBLISH(files, symbols);
    }
}

void symbols_keep(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        keep_file(file);
        close(file);
    }
}

// What is copied from the library that holds an address, while it cannot be unloaded.
typedef struct {
    uintptr_t address, base, header;
    Symbols exports;
    char path[PATH_MAX];
} Holder;

static int copy_holder(struct dl_phdr_info *listed, size_t size UNUSED, void *context) {
    Loaded loaded = loaded_from(listed);
    Holder *holder = context;
    if (loaded_holder(&loaded, holder->address) == NULL) {
        return false;
    }
    holder->base = loaded.base;
    holder->header = loaded_range(&loaded).start / PAGE * PAGE;
    holder->exports = (Symbols){NULL,
                                libraries_stamp((const void *)holder->header),
                                (uintptr_t)loaded_table(&loaded, DT_SYMTAB),
                                (uintptr_t)loaded_table(&loaded, DT_STRTAB),
                                loaded_symbol_count(&loaded),
                                ""};
    snprintf(holder->path, sizeof holder->path, "%s", loaded.path);
    return true;
}

// The stamp tells whether the file at the path, or the library at the address, is still the one that was loaded.
static Symbols symbols_of(const char *path, uint64_t stamp, uintptr_t address) {
    if (kept(stamp) == NULL) {
        symbols_keep(path[0] == 0 ? "/proc/self/exe" : path);
    }
    if (kept(stamp) != NULL) {
        return *kept(stamp);
    }
    Holder holder = {.address = address};
    dl_iterate_phdr(copy_holder, &holder);
    return holder.exports.stamp == stamp ? holder.exports : (Symbols){0};
}

static void make_readable(char *name) {
    char *plain = strncmp(name, "_Z", 2) == 0 ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
    if (plain != NULL) {
        snprintf(name, MAX_NAME, "%s", plain);
        free(plain);
    }
    for (; *name != 0; name++) {
        *name = (unsigned char)*name < ' ' ? '?' : *name;
    }
}

static void look_up(int memory, Symbols symbols, uintptr_t offset, char *name) {
    ElfW(Sym) some[SYMBOLS_AT_ONCE];
    name[0] = 0;
    for (size_t first = 0; first < symbols.count; first += SYMBOLS_AT_ONCE) {
        size_t count = symbols.count - first < SYMBOLS_AT_ONCE ? symbols.count - first : SYMBOLS_AT_ONCE;
        if (!memory_read(memory, symbols.table + first * sizeof *some, some, count * sizeof *some)) {
            return;
        }
        for (size_t i = 0; i < count; i++) {
            if (ELF64_ST_TYPE(some[i].st_info) == STT_FUNC && offset - some[i].st_value < some[i].st_size) {
                ssize_t got = pread(memory, name, MAX_NAME - 1, (off_t)(symbols.names + some[i].st_name));
                name[got < 0 ? 0 : got] = 0;
                return;
            }
        }
    }
}

static void name_frame(int memory, NativeFrame frame, char *text) {
    const Library *library = frame_library(frame);
    uint64_t key = hash_more(library->stamp, frame.offset);
    Name **bucket = &names[key >> (64 - CACHE_BITS)];
    for (const Name *name = LOAD_ACQUIRE(*bucket); name != NULL; name = name->next) {
        if (name->key == key) {
            strcpy(text, name->text);
            return;
        }
    }
    // A return address may be the first byte after its function.
    Symbols symbols = symbols_of(library->path, library->stamp, library->code.start);
    look_up(memory, symbols, frame.offset - 1, text);
    make_readable(text);
    Name *name = memory < 0 || symbols.count == 0 ? NULL : pool_take(&stack_pool, sizeof *name + strlen(text) + 1);
    if (name != NULL) {
        name->key = key;
        strcpy(name->text, text);
        PUBLISH(*bucket, name);
    }
}

const char *symbols_library_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path[0] == 0 ? "the launcher" : path;
}

bool os_symbol(const void *address, bool as_exported, Symbol *symbol) {
    Holder holder = {.address = (uintptr_t)address};
    if (!dl_iterate_phdr(copy_holder, &holder)) {
        return false;
    }
    int memory = memory_open();
    _Static_assert(sizeof symbol->function == MAX_NAME, "it holds a name");
    Symbols symbols = as_exported ? holder.exports : symbols_of(holder.path, holder.exports.stamp, holder.address);
    look_up(memory, symbols, holder.address - holder.base, symbol->function);
    if (!as_exported) {
        make_readable(symbol->function);
    }
    snprintf(symbol->library, sizeof symbol->library, "%.255s", symbols_library_name(holder.path));
    symbol->offset = holder.address - holder.header;
    if (memory >= 0) {
        close(memory);
    }
    return true;
}

void symbols_describe(const NativeStack *native_stack, char *text, size_t size) {
    int memory = memory_open();
    size_t used = 0;
    text[0] = 0;
    const Library *before = NULL;
    for (uint32_t i = 0; i < native_stack->depth && used + 4 * MAX_NAME < size; i++) {
        NativeFrame frame = native_stack->frames[i];
        char name[MAX_NAME];
        const Library *library = frame_library(frame);
        if (used == 0 && native_stack->owner.library != 0 && library->role == ROLE_RUNTIME) {
            continue;
        }
        name_frame(memory, frame, name);
        if (used > 0 || strncmp(name, "operator new", 12) != 0) {
            used += (size_t)snprintf(text + used, size - used, "%.255s\t%s\t%zu", symbols_library_name(library->path),
                                     name, (size_t)frame.offset);
            const Symbols *file = library == before ? NULL : kept(library->stamp);
            if (file != NULL) {
                used += (size_t)snprintf(text + used, size - used, "\t%s\t%.*s", file->build,
                                         strpbrk(library->path, "\t\n") == NULL ? 2 * MAX_NAME : 0, library->path);
            }
            used += (size_t)snprintf(text + used, size - used, "\n");
            before = library;
        }
    }
    if (memory >= 0) {
        close(memory);
    }
}
