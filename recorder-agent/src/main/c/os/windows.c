#include "os.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>
// It needs the types of windows.h.
#include <psapi.h>

void os_lock(Mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void os_unlock(Mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void os_at_thread_end(void (*end)(void *), void *record) {
    static DWORD key = FLS_OUT_OF_INDEXES;
    key = key != FLS_OUT_OF_INDEXES ? key : FlsAlloc(end);
    if (key != FLS_OUT_OF_INDEXES) {
        FlsSetValue(key, record);
    }
}

void *os_take_cache_lines(size_t size) {
    size = (size + 63) / 64 * 64;
    void *memory = _aligned_malloc(size, 64);
    return memory == NULL ? NULL : memset(memory, 0, size);
}

int64_t os_coarse_clock(void) {
    return (int64_t)GetTickCount64() * 1000000;
}

int64_t os_precise_clock(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * 1000000000 + ticks.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart;
}

void os_sleep_micros(unsigned micros) {
    Sleep((micros + 999) / 1000);
}

void os_print(const char *text) {
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, (DWORD)strlen(text), &written, NULL);
}

// Returns the library that holds an address, or NULL, and writes its path in UTF-8.
static HMODULE library_at(const void *address, char *path, int size) {
    enum { LONGEST_PATH = 1024 };
    HMODULE library;
    wchar_t wide[LONGEST_PATH];
    DWORD error = GetLastError();
    bool found =
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           address, &library) &&
        GetModuleFileNameW(library, wide, LONGEST_PATH) > 0 &&
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, size, NULL, NULL) > 0;
    SetLastError(error);
    return found ? library : NULL;
}

// Returns the name of the exported function with this offset, or that name itself if the library exports it. Otherwise
// NULL.
static const char *find_export(HMODULE library, DWORD offset, const char *name) {
    const char *base = (const char *)library;
    const IMAGE_NT_HEADERS *headers = (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress;
    const IMAGE_EXPORT_DIRECTORY *exports = (const void *)(base + table);
    for (DWORD i = 0; table != 0 && i < exports->NumberOfNames; i++) {
        const char *each = base + ((const DWORD *)(base + exports->AddressOfNames))[i];
        WORD index = ((const WORD *)(base + exports->AddressOfNameOrdinals))[i];
        if (name != NULL ? strcmp(each, name) == 0
                         : ((const DWORD *)(base + exports->AddressOfFunctions))[index] == offset) {
            return each;
        }
    }
    return NULL;
}

void os_visit_library(const void *address, LibraryVisitor *visit, void *context) {
    char path[4096];
    HMODULE library = library_at(address, path, sizeof path);
    if (library != NULL) {
        visit(path, library,
              find_export(library, 0, "Agent_OnLoad") != NULL || find_export(library, 0, "Agent_OnAttach") != NULL,
              context);
    }
}

bool os_symbol(const void *address, bool as_exported UNUSED, Symbol *symbol) {
    char path[4096];
    HMODULE library = library_at(address, path, sizeof path);
    if (library == NULL) {
        return false;
    }
    DWORD64 base;
    const RUNTIME_FUNCTION *function = RtlLookupFunctionEntry((DWORD64)address, &base, NULL);
    const char *name = function == NULL ? NULL : find_export(library, function->BeginAddress, NULL);
    const char *slash = strrchr(path, '\\');
    snprintf(symbol->library, sizeof symbol->library, "%.255s", slash == NULL ? path : slash + 1);
    snprintf(symbol->function, sizeof symbol->function, "%s", name == NULL ? "" : name);
    symbol->offset = (size_t)((const char *)address - (const char *)library);
    return true;
}

// The JVM's function table points into this library for ever.
void os_use_untranslated_messages(void) {}

void os_start(void) {
    HMODULE self;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (const void *)os_start,
                       &self);
}

static int64_t nanos(FILETIME time) {
    return 100 * (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

int64_t os_work_of_runnable(const Activity *earlier UNUSED) {
    return -1;
}

Activity os_activity(void) {
    FILETIME created, ended, kernel = {0}, user = {0};
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    return (Activity){.worked = nanos(kernel) + nanos(user), .waited_for_core = -1};
}

bool os_reserve_disk(const char *path, int64_t from, int64_t bytes) {
    (void)path, (void)from, (void)bytes;
    return true;
}

void os_process_size(int64_t sizes[2]) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    sizes[0] = (int64_t)counters.WorkingSetSize;
    sizes[1] =
        (int64_t)(counters.PagefileUsage < counters.WorkingSetSize ? counters.PagefileUsage : counters.WorkingSetSize);
}
