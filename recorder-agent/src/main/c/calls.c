// Wraps every JNI function that the other hooks leave alone, to notice a call that breaks a rule, and local
// references that pile up.
#include "hooks.h"

THREAD_LOCAL LocalCalls local_calls;

static void look_never(JNIEnv *env UNUSED, const void *caller UNUSED) {
    enum { CALLS_UNTIL_NEXT_TRY = 64 };
    local_calls.countdown = CALLS_UNTIL_NEXT_TRY;
}

static LocalsLook *look_at_locals = look_never;

void calls_look_with(LocalsLook *look) {
    STORE_RELEASE(look_at_locals, look);
}

static BufferListener *tell_of_buffer;

void calls_tell_of_buffers(BufferListener *tell) {
    STORE_RELEASE(tell_of_buffer, tell);
}

static inline void note_call(JNIEnv *env, const char *function, bool makes_reference, const void *caller) {
    jvm_note_call(this_thread, function, caller);
    if (makes_reference && __builtin_expect(--local_calls.countdown < 0, 0)) {
        LOAD_ACQUIRE(look_at_locals)(env, caller);
    }
}

#define CALLER __builtin_return_address(0)
#define IS_REFERENCE(type) __builtin_types_compatible_p(type, jobject)

// clang-format off
#define PARAMETERS_0()               JNIEnv *env
#define PARAMETERS_1(A)              JNIEnv *env, A a
#define PARAMETERS_2(A, B)           JNIEnv *env, A a, B b
#define PARAMETERS_3(A, B, C)        JNIEnv *env, A a, B b, C c
#define PARAMETERS_4(A, B, C, D)     JNIEnv *env, A a, B b, C c, D d
#define ARGUMENTS_0                  env
#define ARGUMENTS_1                  env, a
#define ARGUMENTS_2                  env, a, b
#define ARGUMENTS_3                  env, a, b, c
#define ARGUMENTS_4                  env, a, b, c, d
#define LAST_2                       b
#define LAST_3                       c

// What rules_check wants: which arguments are references, and those and a field's id as pointers.
#define REFERENCES_0()               0
#define REFERENCES_1(A)              IS_REFERENCE(A)
#define REFERENCES_2(A, B)           (REFERENCES_1(A) | IS_REFERENCE(B) << 1)
#define REFERENCES_3(A, B, C)        (REFERENCES_2(A, B) | IS_REFERENCE(C) << 2)
#define REFERENCES_4(A, B, C, D)     REFERENCES_3(A, B, C)
#define POINTER(value)               _Generic(value, jobject: value, jfieldID: value, default: NULL)
#define POINTERS_0                   NULL, NULL, NULL
#define POINTERS_1                   POINTER(a), NULL, NULL
#define POINTERS_2                   POINTER(a), POINTER(b), NULL
#define POINTERS_3                   POINTER(a), POINTER(b), POINTER(c)
#define POINTERS_4                   POINTERS_3

#define CHECK(Name, n, ...)                                                   \
    static JniFunction function = {#Name, REFERENCES_##n(__VA_ARGS__), 0, 0}; \
    if (__builtin_expect(settings.checking, 0)) {                             \
        rules_check(env, &function, POINTERS_##n, CALLER);                    \
    }

// The list below is expanded twice. It uses FIXED(result, name, arity, parameter types...) and VARIADIC likewise.
#define CALLS(Name, R, n, ...)                                                \
    VARIADIC(R, Name, n, __VA_ARGS__)                                         \
    CALLS_WITH_##n(Name, R, __VA_ARGS__)
#define CALLS_WITH_2(Name, R, ...)                                            \
    FIXED(R, Name##V, 3, __VA_ARGS__, va_list)                                \
    FIXED(R, Name##A, 3, __VA_ARGS__, const jvalue *)
#define CALLS_WITH_3(Name, R, ...)                                            \
    FIXED(R, Name##V, 4, __VA_ARGS__, va_list)                                \
    FIXED(R, Name##A, 4, __VA_ARGS__, const jvalue *)

#define METHODS(Type, R)                                                      \
    CALLS(Call##Type##Method, R, 2, jobject, jmethodID)                       \
    CALLS(CallStatic##Type##Method, R, 2, jclass, jmethodID)                  \
    CALLS(CallNonvirtual##Type##Method, R, 3, jobject, jclass, jmethodID)

#define MEMBERS(Type, T)                                                      \
    METHODS(Type, T)                                                          \
    FIXED(T, Get##Type##Field, 2, jobject, jfieldID)                          \
    FIXED(T, GetStatic##Type##Field, 2, jclass, jfieldID)                     \
    FIXED(void, Set##Type##Field, 3, jobject, jfieldID, T)                    \
    FIXED(void, SetStatic##Type##Field, 3, jclass, jfieldID, T)

#define PRIMITIVE(Type, T)                                                    \
    MEMBERS(Type, T)                                                          \
    FIXED(T##Array, New##Type##Array, 1, jsize)                               \
    FIXED(void, Get##Type##ArrayRegion, 4, T##Array, jsize, jsize, T *)       \
    FIXED(void, Set##Type##ArrayRegion, 4, T##Array, jsize, jsize, const T *)

#define ALL_FUNCTIONS                                                                          \
    PRIMITIVE(Boolean, jboolean) PRIMITIVE(Byte, jbyte) PRIMITIVE(Char, jchar)                 \
    PRIMITIVE(Short, jshort) PRIMITIVE(Int, jint) PRIMITIVE(Long, jlong)                       \
    PRIMITIVE(Float, jfloat) PRIMITIVE(Double, jdouble)                                        \
    MEMBERS(Object, jobject) METHODS(Void, void)                                               \
    CALLS(NewObject, jobject, 2, jclass, jmethodID)                                            \
    FIXED(jint, GetVersion, 0, )                                                               \
    FIXED(jclass, DefineClass, 4, const char *, jobject, const jbyte *, jsize)                 \
    FIXED(jclass, FindClass, 1, const char *)                                                  \
    FIXED(jmethodID, FromReflectedMethod, 1, jobject)                                          \
    FIXED(jfieldID, FromReflectedField, 1, jobject)                                            \
    FIXED(jobject, ToReflectedMethod, 3, jclass, jmethodID, jboolean)                          \
    FIXED(jobject, ToReflectedField, 3, jclass, jfieldID, jboolean)                            \
    FIXED(jclass, GetSuperclass, 1, jclass)                                                    \
    FIXED(jboolean, IsAssignableFrom, 2, jclass, jclass)                                       \
    FIXED(jint, Throw, 1, jthrowable)                                                          \
    FIXED(jint, ThrowNew, 2, jclass, const char *)                                             \
    FIXED(jthrowable, ExceptionOccurred, 0, )                                                  \
    FIXED(jboolean, ExceptionCheck, 0, )                                                       \
    FIXED(void, ExceptionDescribe, 0, )                                                        \
    FIXED(void, ExceptionClear, 0, )                                                           \
    FIXED(jobject, PopLocalFrame, 1, jobject)                                                  \
    FIXED(jobject, NewLocalRef, 1, jobject)                                                    \
    FIXED(void, DeleteLocalRef, 1, jobject)                                                    \
    FIXED(jboolean, IsSameObject, 2, jobject, jobject)                                         \
    FIXED(jobject, AllocObject, 1, jclass)                                                     \
    FIXED(jclass, GetObjectClass, 1, jobject)                                                  \
    FIXED(jboolean, IsInstanceOf, 2, jobject, jclass)                                          \
    FIXED(jmethodID, GetMethodID, 3, jclass, const char *, const char *)                       \
    FIXED(jmethodID, GetStaticMethodID, 3, jclass, const char *, const char *)                 \
    FIXED(jfieldID, GetFieldID, 3, jclass, const char *, const char *)                         \
    FIXED(jfieldID, GetStaticFieldID, 3, jclass, const char *, const char *)                   \
    FIXED(jstring, NewString, 2, const jchar *, jsize)                                         \
    FIXED(jstring, NewStringUTF, 1, const char *)                                              \
    FIXED(jsize, GetStringLength, 1, jstring)                                                  \
    FIXED(jsize, GetStringUTFLength, 1, jstring)                                               \
    FIXED(void, GetStringRegion, 4, jstring, jsize, jsize, jchar *)                            \
    FIXED(void, GetStringUTFRegion, 4, jstring, jsize, jsize, char *)                          \
    FIXED(jsize, GetArrayLength, 1, jarray)                                                    \
    FIXED(jobjectArray, NewObjectArray, 3, jsize, jclass, jobject)                             \
    FIXED(jobject, GetObjectArrayElement, 2, jobjectArray, jsize)                              \
    FIXED(jint, RegisterNatives, 3, jclass, const JNINativeMethod *, jint)                     \
    FIXED(jint, UnregisterNatives, 1, jclass)                                                  \
    FIXED(jint, MonitorEnter, 1, jobject)                                                      \
    FIXED(jint, MonitorExit, 1, jobject)                                                       \
    FIXED(jint, GetJavaVM, 1, JavaVM **)                                                       \
    FIXED(jobject, NewDirectByteBuffer, 2, void *, jlong)                                      \
    FIXED(jlong, GetDirectBufferCapacity, 1, jobject)                                          \
    FIXED(jobjectRefType, GetObjectRefType, 1, jobject)                                        \
    FIXED(jobject, GetModule, 1, jclass)

// GNU C lets a void function return a void call, and ends a va_list by a cleanup, so one shape fits every result.
static inline void end_list(va_list *list) {
    va_end(*list);
}

// HotSpot's variadic CallStatic functions ignore their class, so programs get away with a bad one. Those that take a
// va_list would crash on it, though they only make sure that it has been initialised.
static inline jobject first_argument(const char *function, jobject given) {
    return __builtin_strncmp(function, "CallStatic", 10) == 0 && !settings.jvm_checks ? jvm_some_class() : given;
}

#define FIXED(R, Name, n, ...)                                                \
    static R JNICALL wrap_##Name(PARAMETERS_##n(__VA_ARGS__)) {               \
        CHECK(Name, n, __VA_ARGS__)                                           \
        note_call(env, #Name, IS_REFERENCE(R), CALLER);                       \
        return real.Name(ARGUMENTS_##n);                                      \
    }
#define VARIADIC(R, Name, n, ...)                                             \
    static R JNICALL wrap_##Name(PARAMETERS_##n(__VA_ARGS__), ...) {          \
        CHECK(Name, n, __VA_ARGS__)                                           \
        note_call(env, #Name, IS_REFERENCE(R), CALLER);                       \
        va_list list __attribute__((cleanup(end_list)));                      \
        va_start(list, LAST_##n);                                             \
        a = first_argument(#Name, a);                                         \
        return real.Name##V(ARGUMENTS_##n, list);                             \
    }
// cppcheck-suppress va_end_missing
ALL_FUNCTIONS
#undef FIXED
#undef VARIADIC

#define FIXED(R, Name, ...) table->Name = settings.checking || IS_REFERENCE(R) ? wrap_##Name : table->Name;
#define VARIADIC FIXED
// clang-format on

static void plan_for(jint references) {
    local_calls.planned = references > local_calls.planned ? references : local_calls.planned;
}

static jint JNICALL push_frame(JNIEnv *env, jint capacity) {
    note_call(env, "PushLocalFrame", true, CALLER);
    plan_for(capacity);
    return real.PushLocalFrame(env, capacity);
}

static jint JNICALL ensure_capacity(JNIEnv *env, jint capacity) {
    RULES_CHECK(env, "EnsureLocalCapacity", NULL, CALLER);
    note_call(env, "EnsureLocalCapacity", false, CALLER);
    plan_for(capacity);
    return real.EnsureLocalCapacity(env, capacity);
}

static void JNICALL set_element(JNIEnv *env, jobjectArray array, jsize index, jobject element) {
    enum { MOST_ARGUMENTS = 16 };
    static JniFunction function = {"SetObjectArrayElement", REFERENCES_3(jobject, jsize, jobject), 0, 0};
    if (settings.checking) {
        rules_check(env, &function, array, NULL, element, CALLER);
    }
    note_call(env, "SetObjectArrayElement", false, CALLER);
    local_calls.stored += index >= MOST_ARGUMENTS;
    real.SetObjectArrayElement(env, array, index, element);
}

static void *JNICALL get_buffer_address(JNIEnv *env, jobject buffer) {
    RULES_CHECK(env, "GetDirectBufferAddress", buffer, CALLER);
    note_call(env, "GetDirectBufferAddress", false, CALLER);
    void *address = real.GetDirectBufferAddress(env, buffer);
    BufferListener *tell = LOAD_ACQUIRE(tell_of_buffer);
    if (tell != NULL) {
        tell(address);
    }
    return address;
}

// What newer JVMs have after GetModule. The header that this is compiled with may end there.
typedef struct {
    jboolean(JNICALL *IsVirtualThread)(JNIEnv *, jobject);
    jlong(JNICALL *GetStringUTFLengthAsLong)(JNIEnv *, jstring);
} NewerFunctions;

static NewerFunctions newer;

static jboolean JNICALL is_virtual_thread(JNIEnv *env, jobject thread) {
    jvm_note_call(this_thread, "IsVirtualThread", CALLER);
    return newer.IsVirtualThread(env, thread);
}

static jlong JNICALL get_long_length(JNIEnv *env, jstring string) {
    jvm_note_call(this_thread, "GetStringUTFLengthAsLong", CALLER);
    return newer.GetStringUTFLengthAsLong(env, string);
}

void calls_hook(struct JNINativeInterface_ *table, jint version) {
    ALL_FUNCTIONS
    table->PushLocalFrame = push_frame;
    table->EnsureLocalCapacity = ensure_capacity;
    table->SetObjectArrayElement = set_element;
    table->GetDirectBufferAddress = settings.checking ? get_buffer_address : table->GetDirectBufferAddress;
    NewerFunctions *rest = (NewerFunctions *)((char *)table + KNOWN_TABLE_BYTES);
    if (settings.checking && version >= 19 << 16) {
        newer.IsVirtualThread = rest->IsVirtualThread;
        rest->IsVirtualThread = is_virtual_thread;
    }
    if (settings.checking && version >= 24 << 16) {
        newer.GetStringUTFLengthAsLong = rest->GetStringUTFLengthAsLong;
        rest->GetStringUTFLengthAsLong = get_long_length;
    }
}
