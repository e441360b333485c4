#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *volatile kept;

void replace_under_lock(void) {
    pthread_mutex_lock(&mutex);
    void *old = kept;
    kept = malloc(100000);
    free(old);
    pthread_mutex_unlock(&mutex);
}
