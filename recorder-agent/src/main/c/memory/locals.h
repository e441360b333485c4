// JNI's local references, where they pile up in one native call or on a thread that native code has attached. And the
// attached threads themselves. Each pile, and each such thread, is a block in the table.
#pragma once

#include "blocks.h"

// Returns false if this JVM's references cannot be counted.
bool locals_start(JNIEnv *env);

// The native call of this Java frame is returning, and the JVM will free its references. The thread must be `busy`.
// `may_ask` says whether the JVM may be called.
void locals_end_call(uintptr_t java_frame, bool may_ask);

// What stands for the Java frame on an attached thread that has none.
#define NO_JAVA_FRAME UINTPTR_MAX

// Hooks the functions that attach and detach a thread.
void attachments_start(JNIEnv *env);
