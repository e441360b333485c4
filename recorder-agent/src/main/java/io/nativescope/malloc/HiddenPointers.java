package io.nativescope.malloc;

import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.ProcessStatus;
import java.io.File;
import java.lang.reflect.Method;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Copies the words that may point to blocks, and that lie where the search for lost blocks cannot read. */
final class HiddenPointers {
    private static final Pattern EPOLL_DATA = Pattern.compile("(?m)^tfd:.* data: *(\\p{XDigit}{1,15})\\b");

    private HiddenPointers() {}

    /** The search finds the array in the heap, if it is still reachable then. */
    static long[] copy(JdkInternals internals) {
        return LongStream.concat(inEpoll(), inParkedThreads(internals))
                .filter(word -> word >= 1 << 16 && word < 1L << 48)
                .toArray();
    }

    /** An event loop commonly leaves its only pointer to a connection with the kernel. */
    private static LongStream inEpoll() {
        return Stream.ofNullable(new File("/proc/self/fdinfo").list())
                .flatMap(Stream::of)
                .flatMap(descriptor -> EPOLL_DATA
                        .matcher(ProcessStatus.textOf("/proc/self/fdinfo/" + descriptor))
                        .results())
                .mapToLong(data -> Long.parseLong(data.group(1), 16));
    }

    /** A virtual thread that is parked has its frames in heap objects, of which JVMTI shows only the references. */
    private static LongStream inParkedThreads(JdkInternals internals) {
        if (!internals.has(Internal.STACK_CHUNK)) {
            return LongStream.empty();
        }
        Object unsafe = internals.call(Internal.UNSAFE, null);
        Method read = internals.method(Internal.GET_LONG);
        return Stream.ofNullable(MallocHooks.instancesOf(internals.type(Internal.STACK_CHUNK)))
                .flatMap(Stream::of)
                .flatMapToLong(chunk -> LongStream.range(2, internals.sizeOf(chunk) / Long.BYTES)
                        .map(word -> (long) JdkInternals.reflect(() -> read.invoke(unsafe, chunk, word * Long.BYTES))));
    }
}
