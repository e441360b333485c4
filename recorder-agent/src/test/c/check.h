// What the C tests share.
#pragma once

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                    \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

enum { WORKERS = 4 };

// Runs the work on each worker, which is told its number, and adds up the results.
static inline int64_t in_parallel(void *(*work)(void *)) {
    pthread_t workers[WORKERS];
    int64_t sum = 0;
    for (uintptr_t i = 0; i < WORKERS; i++) {
        CHECK(pthread_create(&workers[i], NULL, work, (void *)i) == 0);
    }
    for (int i = 0; i < WORKERS; i++) {
        void *result;
        CHECK(pthread_join(workers[i], &result) == 0);
        sum += (intptr_t)result;
    }
    return sum;
}
