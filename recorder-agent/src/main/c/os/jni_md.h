// Takes the place of the JDK's header of this name, which is for one system only.
#pragma once

#ifdef _WIN32
#define JNIEXPORT __declspec(dllexport)
#else
#define JNIEXPORT __attribute__((visibility("default")))
#endif
#define JNIIMPORT
#define JNICALL

typedef int jint;
typedef __INT64_TYPE__ jlong;
typedef signed char jbyte;
