package io.nativescope.isolation;

import java.nio.ByteBuffer;

/** Everything in the JDK that the agent uses and that is no API. {@link JdkInternals} reaches these, and checks them at the start. */
public enum Internal {
    SHUTDOWN_HOOK(Use.LAST_SNAPSHOT, Sort.WOVEN, "jdk.jfr.internal.ShutdownHook", "run"),
    APPLICATION_HOOKS(Use.LAST_SNAPSHOT, Sort.FIELD, "java.lang.ApplicationShutdownHooks", "hooks"),
    JDKS_HOOKS(Use.OPTIONAL, Sort.FIELD, "java.lang.Shutdown", "hooks"),
    HALT(Use.HALT, Sort.WOVEN, "java.lang.Shutdown", "halt"),
    CARRIER_THREAD(Use.HALT, 21, Sort.CLASS, "jdk.internal.misc.CarrierThread", ""),
    UNCAUGHT_EXCEPTION(Use.OUT_OF_MEMORY, Sort.WOVEN, "java.lang.ThreadGroup", "uncaughtException"),

    NEW_ERROR(Use.OUT_OF_MEMORY, Sort.WOVEN, "java.lang.OutOfMemoryError", "<init>"),
    FILTER_METHODS(Use.NATIVE_METHODS, Sort.WOVEN, "jdk.internal.reflect.Reflection", "filterMethods"),
    FILTER_FIELDS(Use.NATIVE_METHODS, Sort.WOVEN, "jdk.internal.reflect.Reflection", "filterFields"),
    UNSAFE(Use.NATIVE_METHODS, Sort.METHOD, "jdk.internal.misc.Unsafe", "getUnsafe"),
    FIELD_OFFSET(UNSAFE, "objectFieldOffset", Class.class, String.class),
    GET_REFERENCE(UNSAFE, "getReference", Object.class, long.class),
    GET_LONG(UNSAFE, "getLong", Object.class, long.class),
    PUT_REFERENCE(UNSAFE, "putReference", Object.class, long.class, Object.class),
    PUT_INT(UNSAFE, "putInt", Object.class, long.class, int.class),
    FREE_BUFFER(UNSAFE, "invokeCleaner", ByteBuffer.class),
    PIN(Use.VIRTUAL_THREADS, 24, Sort.METHOD, "jdk.internal.vm.Continuation", "pin"),
    UNPIN(PIN, "unpin"),
    STACK_CHUNK(Use.VIRTUAL_THREADS, 21, Sort.CLASS, "jdk.internal.vm.StackChunk", ""),
    AUTOMATIC_ARENA(Use.ARENAS, 22, Sort.CLASS, "jdk.internal.foreign.ImplicitSession", ""),
    GLOBAL_ARENA(Use.ARENAS, 22, Sort.CLASS, "jdk.internal.foreign.GlobalSession", ""),

    REPOSITORY(Use.SUDDEN_DEATH, Sort.METHOD, "jdk.jfr.internal.Repository", "getRepository"),
    REPOSITORY_BASE(Use.SUDDEN_DEATH, Sort.FIELD, REPOSITORY.type, "baseLocation"),
    REPOSITORY_FOLDER(Use.SUDDEN_DEATH, Sort.FIELD, REPOSITORY.type, "repository"),
    NEW_CHUNK(Use.SUDDEN_DEATH, Sort.WOVEN, REPOSITORY.type, "newChunk"),
    RECORDER(Use.SUDDEN_DEATH, Sort.FIELD, "jdk.jfr.FlightRecorder", "internal"),
    CURRENT_CHUNK(Use.SUDDEN_DEATH, Sort.FIELD, "jdk.jfr.internal.PlatformRecorder", "currentChunk"),
    ROTATION(Use.SUDDEN_DEATH, Sort.WOVEN, CURRENT_CHUNK.type, "rotateDisk"),
    OLD_OBJECTS(Use.SUDDEN_DEATH, Sort.CLASS, "jdk.jfr.internal.OldObjectSample", ""),
    METADATA(Use.SUDDEN_DEATH, Sort.METHOD, "jdk.jfr.internal.MetadataRepository", "getInstance"),
    FLUSH(METADATA, "flush"),
    RECORDING(Use.FULL_DISK, Sort.FIELD, "jdk.jfr.Recording", "internal"),
    CHUNKS(Use.FULL_DISK, Sort.METHOD, "jdk.jfr.internal.PlatformRecording", "getChunks"),
    ADD_CHUNK(CHUNKS, "add", (Class<?>[]) null),
    JFR_LOG(Use.SILENCE, Sort.WOVEN, "jdk.jfr.internal.Logger", "log"),
    JFR_LOG_LEVEL(Use.SILENCE, Sort.FIELD, "jdk.jfr.internal.LogLevel", "INFO"),
    NATIVE_ACCESS(Use.SILENCE, 24, Sort.METHOD, "jdk.internal.module.ModuleBootstrap", "illegalNativeAccess"),
    DEFAULT_ZONE(Use.TIME_ZONE, Sort.FIELD, "java.util.TimeZone", "defaultTimeZone"),
    JFR_METADATA_WRITER(Use.TIME_ZONE, Sort.CLASS, "jdk.jfr.internal.MetadataDescriptor", ""),

    LOAD(Use.LIBRARIES, Sort.METHOD, "java.lang.Runtime", "load0", Class.class, String.class),
    LOAD_LIBRARY(LOAD, "loadLibrary0", Class.class, String.class),
    JVM_ARGUMENTS(Use.CRASH_LOGS, Sort.METHOD, "jdk.internal.misc.VM", "getRuntimeArguments"),
    DIRECT_MEMORY(Use.ACCOUNT, Sort.FIELD, "java.nio.Bits", "RESERVED_MEMORY"),
    DIRECT_LIMIT(Use.ACCOUNT, Sort.FIELD, "jdk.internal.misc.VM", "directMemory"),
    NATIVE_THREAD(Use.STACKS_OF_BLOCKS, Sort.FIELD, "java.lang.Thread", "eetop"),
    ALLOCATE(Use.OPTIONAL, Sort.WOVEN, UNSAFE.type, "allocateMemory"),
    REALLOCATE(Use.OPTIONAL, Sort.WOVEN, UNSAFE.type, "reallocateMemory"),
    ALLOCATE_SEGMENT(Use.OPTIONAL, Sort.WOVEN, "jdk.internal.foreign.SegmentFactories", "allocateNativeInternal"),
    DOWNCALL(Use.OPTIONAL, Sort.WOVEN, "jdk.internal.foreign.abi.AbstractLinker", "downcallHandle"),
    SEGMENT_ADDRESS(Use.OPTIONAL, Sort.FIELD, "jdk.internal.foreign.NativeMemorySegmentImpl", "min"),
    ANY_SLICE(
            Use.OPTIONAL,
            Sort.METHOD,
            "jdk.internal.foreign.AbstractMemorySegmentImpl",
            "asSliceNoCheck",
            long.class,
            long.class),
    BACKTRACE(Use.OPTIONAL, Sort.FIELD, "java.lang.Throwable", "backtrace"),
    CONSTANT_POOL(Use.LAMBDAS, Sort.METHOD, "java.lang.Class", "getConstantPool"),
    POOL_SIZE(Use.LAMBDAS, Sort.METHOD, "jdk.internal.reflect.ConstantPool", "getSize"),
    POOL_TAG(POOL_SIZE, "getTagAt", int.class),
    POOL_MEMBER(POOL_SIZE, "getMemberRefInfoAt", int.class),
    NEW_LOADER(Use.CLASSES, Sort.WOVEN, "java.lang.ClassLoader", "<init>"),
    NEW_CLASS(Use.CLASSES, Sort.WOVEN, NEW_LOADER.type, "addClass"),
    MBEAN_SERVER(Use.MXBEANS, Sort.FIELD, "java.lang.management.ManagementFactory", "platformMBeanServer"),
    /** The method of this name throws for a shared arena's buffer, and for a confined one's on another thread. */
    BUFFER_ADDRESS(Use.MPI, Sort.FIELD, "java.nio.Buffer", "address"),
    BUFFER_ATTACHMENT(Use.MPI, Sort.METHOD, "sun.nio.ch.DirectBuffer", "attachment"),
    BUFFER_CLEANER(BUFFER_ATTACHMENT, "cleaner"),
    DEALLOCATOR(Use.OPTIONAL, Sort.FIELD, "jdk.internal.ref.Cleaner", "thunk");

    /** What is lost without an internal. If that is {@code vital}, a report without findings proves nothing. */
    enum Use {
        LAST_SNAPSHOT("what is open at exit", true),
        NATIVE_METHODS("native methods", true),
        VIRTUAL_THREADS("virtual threads", true),
        ARENAS("automatic arenas", true),
        SUDDEN_DEATH("the time before a crash", true),
        HALT("Runtime.halt", false),
        OUT_OF_MEMORY("OutOfMemoryError", false),
        FULL_DISK("the time before a full disk", false),
        SILENCE("the JDK's messages", false),
        TIME_ZONE("the default time zone", false),
        LIBRARIES("the list of native libraries", false),
        CRASH_LOGS("crash logs", false),
        ACCOUNT("direct buffers in the account", false),
        STACKS_OF_BLOCKS("stacks of blocks", false),
        LAMBDAS("the lines of lambdas", false),
        CLASSES("classes and class loaders", false),
        MXBEANS("MXBeans", false),
        MPI("MPI's buffers", false),
        /** Its user does without it, or says itself that it cannot. */
        OPTIONAL("", false);

        final String subject;
        final boolean vital;

        Use(String subject, boolean vital) {
            this.subject = subject;
            this.vital = vital;
        }
    }

    enum Sort {
        CLASS,
        FIELD,
        METHOD,
        /** A method that the agent changes, whatever its parameters. */
        WOVEN
    }

    final Use use;
    final int sinceJdk;
    final Sort sort;
    private final String type;
    private final String member;

    /** Null for the only method of its name. */
    final Class<?>[] parameters;

    private volatile boolean isWoven;

    Internal(Use use, int sinceJdk, Sort sort, String type, String member, Class<?>... parameters) {
        this.use = use;
        this.sinceJdk = sinceJdk;
        this.sort = sort;
        this.type = type;
        this.member = member;
        this.parameters = parameters;
    }

    Internal(Use use, Sort sort, String type, String member, Class<?>... parameters) {
        this(use, 0, sort, type, member, parameters);
    }

    /** A method of the same class as another internal, and for the same use. */
    Internal(Internal sibling, String method, Class<?>... parameters) {
        this(sibling.use, sibling.sinceJdk, Sort.METHOD, sibling.type, method, parameters);
    }

    /** The binary name of its class. */
    public String type() {
        return type;
    }

    public String member() {
        return member;
    }

    /** Whether the method has been found and woven. */
    public boolean isWoven() {
        return isWoven;
    }

    public void setWoven(boolean woven) {
        isWoven = woven;
    }

    @Override
    public String toString() {
        return member.isEmpty() ? type : type + '.' + member;
    }
}
