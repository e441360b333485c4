#include <jni.h>
#include <unistd.h>

extern char **environ;

// setenv frees the list as it lengthens it. This holds that moment for as long as it is told.
JNIEXPORT void JNICALL Java_Environment_beChanging(JNIEnv *env, jclass owner, jint millis) {
    (void)env, (void)owner;
    char **sound = environ, *freed[] = {(char *)8, NULL};
    __atomic_store_n(&environ, freed, __ATOMIC_SEQ_CST);
    for (jint i = 0; i < millis; i++) {
        usleep(1000);
    }
    __atomic_store_n(&environ, sound, __ATOMIC_SEQ_CST);
}
