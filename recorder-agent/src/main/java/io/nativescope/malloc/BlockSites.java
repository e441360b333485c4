package io.nativescope.malloc;

import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.LibraryNames;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives blocks their sites in the ledger. A site takes heap and room in each chunk, so only some get their own. */
final class BlockSites {
    private static final KindTraits TRAITS = KindTraits.of(KindTraits.Family.BLOCK);
    private static final int FRAMES_THAT_TELL_THE_USE = 8;

    /** What blocks are for. */
    enum Use {
        /** The JVM's own, or the agent's. */
        JVM,
        /** A direct buffer, which is counted as a handle. */
        DIRECT_BUFFER,
        /** The JDK's buffer for one thread's I/O. On JDK 25 it is allocated without becoming a direct buffer's own. */
        CACHED_BUFFER,
        LIBRARY
    }

    private final Sites sites;
    private final Map<Long, Use> uses = new HashMap<>();
    private final Map<Long, String> libraries = new HashMap<>();
    private final Map<Long, String> callersOfTheAllocator = new HashMap<>();
    private final Map<String, Site> stackless = new HashMap<>();
    private final Map<List<Long>, Site> own = new HashMap<>();
    private final long most;

    BlockSites(Sites sites, long most) {
        this.sites = sites;
        this.most = most;
    }

    Use use(CensusRow row) {
        return row.isJvms()
                ? Use.JVM
                : row.stack() == 0 || row.library() != 0
                        ? Use.LIBRARY
                        : uses.computeIfAbsent(row.stackHash(), hash -> useOf(row.stack()));
    }

    private static Use useOf(long stack) {
        for (StackTraceElement frame : NativeLibrary.stack(MallocHooks.javaStack(stack, FRAMES_THAT_TELL_THE_USE))) {
            if (frame.getClassName().equals("java.nio.DirectByteBuffer")) {
                return Use.DIRECT_BUFFER;
            }
            if (frame.getClassName().equals("sun.nio.ch.Util")) {
                return Use.CACHED_BUFFER;
            }
        }
        return Use.LIBRARY;
    }

    String library(CensusRow row) {
        return row.library() == 0
                ? row.stack() == 0
                        ? "other libraries"
                        : callersOfTheAllocator.computeIfAbsent(
                                row.stackHash(), hash -> callerOfTheAllocator(row.stack()))
                : libraries.computeIfAbsent(
                        row.library(),
                        library -> LibraryNames.withoutRandomPart(
                                        new String(MallocHooks.libraryName(library), StandardCharsets.UTF_8))
                                .replaceAll("\\p{Cntrl}", "?"));
    }

    /** No native frame lies between Java and the allocator in a downcall, or in a JNI function that ends in a jump to it. */
    private static String callerOfTheAllocator(long stack) {
        StackTraceElement[] innermost = NativeLibrary.stack(MallocHooks.javaStack(stack, 1));
        return innermost.length > 0 && innermost[0].getClassName().endsWith(".Unsafe") ? "Unsafe" : "direct calls";
    }

    /** Returns the row's own site if it has one or is {@code worthOne}, and otherwise that of all its library's rest. */
    Site of(CensusRow row, String kind, boolean worthOne) {
        Site rest = stackless.computeIfAbsent(kind + ' ' + library(row), key -> sites.stackless(kind, TRAITS, null));
        List<Long> key = List.of(row.stackHash(), row.place(), (long) rest.id());
        if (worthOne && own.size() < most && !own.containsKey(key)) {
            own.put(key, sites.of(frames(row), rest));
        }
        return own.getOrDefault(key, rest);
    }

    boolean isFull() {
        return own.size() >= most;
    }

    /** Where there is no Java stack, the native function stands for one. */
    private StackTraceElement[] frames(CensusRow row) {
        if (row.stack() != 0) {
            return NativeLibrary.stack(MallocHooks.javaStack(row.stack(), Integer.MAX_VALUE));
        }
        String[] innermost = row.trace() == 0
                ? new String[0]
                : new String(MallocHooks.nativeStack(row.trace()), StandardCharsets.UTF_8).split("[\t\n]", 4);
        if (innermost.length < 3) {
            return new StackTraceElement[0];
        }
        String function = innermost[1].isEmpty()
                ? "0x" + Long.toHexString(Long.parseLong(innermost[2]))
                : innermost[1].replaceFirst("(?<=.)\\(.*", "").replace('.', '_');
        return new StackTraceElement[] {new StackTraceElement(library(row), function, null, Frame.NATIVE)};
    }
}
