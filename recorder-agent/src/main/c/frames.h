// The names in a Java frame.
#pragma once

#include "jvm.h"

enum { NAME = 256 };

typedef struct {
    char type[NAME], method[NAME], file[NAME];
    int line;
} Frame;

// A frame as Java reads it: the class, the method, the file and the line number.
#define FRAME_LINE "%s\t%s\t%s\t%d\n"

// Returns false for a frame that stack traces leave out, or whose class is gone. It runs no Java code.
bool frame_resolve(JNIEnv *env, jvmtiFrameInfo raw, Frame *frame);
