// The functions of glibc's own that a JDK built for glibc needs in order to run on musl. Only the tests use it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

// clang-format off
#define WITH_VALUES(last, call) { va_list values; va_start(values, last); int n = call; va_end(values); return n; }

char __libc_single_threaded;
int __pthread_key_create(pthread_key_t *key, void (*end)(void *)) { return pthread_key_create(key, end); }
int __cxa_thread_atexit_impl(void (*end)(void *), void *object, void *library) { return 0; }
void *__rawmemchr(const void *bytes, int wanted) { return memchr(bytes, wanted, (size_t)-1 / 2); }
void *__sched_cpualloc(size_t count) { return calloc(1, count / 8 + 8); }
void __sched_cpufree(void *set) { free(set); }
char *__strdup(const char *text) { return strdup(text); }
char *__strtok_r(char *text, const char *marks, char **rest) { return strtok_r(text, marks, rest); }
void *dlvsym(void *library, const char *name, const char *version) { return dlsym(library, name); }
int malloc_trim(size_t spare) { return 0; }
int _dl_find_object(void *address, void *found) { return -1; }
unsigned arc4random(void) { return (unsigned)random(); }
unsigned long __getauxval(unsigned long type) { return getauxval(type); }
int __getpagesize(void) { return getpagesize(); }
long __sysconf(int name) { return sysconf(name); }
int fcntl64(int file, int command, long value) { return fcntl(file, command, value); }
int __open_2(const char *path, int flags) { return open(path, flags); }
size_t __strftime_l(char *text, size_t size, const char *format, const struct tm *time, locale_t locale) { return strftime_l(text, size, format, time, locale); }
void __longjmp_chk(jmp_buf place, int value) { longjmp(place, value); }
void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) { return memcpy(to, from, size); }
void *__memmove_chk(void *to, const void *from, size_t size, size_t room) { return memmove(to, from, size); }
char *__realpath_chk(const char *path, char *real, size_t room) { return realpath(path, real); }
char *__strcat_chk(char *to, const char *from, size_t room) { return strcat(to, from); }
char *__strcpy_chk(char *to, const char *from, size_t room) { return strcpy(to, from); }
char *__strncat_chk(char *to, const char *from, size_t size, size_t room) { return strncat(to, from, size); }
int __vfprintf_chk(FILE *file, int level, const char *format, va_list values) { return vfprintf(file, format, values); }
int __vsnprintf_chk(char *text, size_t size, int level, size_t room, const char *format, va_list values) { return vsnprintf(text, size, format, values); }
int __printf_chk(int level, const char *format, ...) WITH_VALUES(format, vprintf(format, values))
int __fprintf_chk(FILE *file, int level, const char *format, ...) WITH_VALUES(format, vfprintf(file, format, values))
int __sprintf_chk(char *text, int level, size_t room, const char *format, ...) WITH_VALUES(format, vsprintf(text, format, values))
int __snprintf_chk(char *text, size_t size, int level, size_t room, const char *format, ...) WITH_VALUES(format, vsnprintf(text, size, format, values))
    // clang-format on
