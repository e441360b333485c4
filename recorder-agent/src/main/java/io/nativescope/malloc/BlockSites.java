package io.nativescope.malloc;

import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;
import io.nativescope.terms.Frame;
import io.nativescope.terms.LibraryNames;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives blocks their sites in the ledger. A site takes heap and room in each chunk, so only some get their own. */
final class BlockSites {
    private static final int FRAMES_THAT_TELL_THE_USE = 8;
    private static final Set<String> JDKS_LIBRARIES = Set.of("libjava.so", "libnet.so", "libnio.so");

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
    private final Map<Long, String> libraries = new HashMap<>();
    private final Map<String, Site> stackless = new HashMap<>();
    private final long most;

    /** What is known of the Java stacks and the sites that this census has met, and that the last one did. */
    private Known known = new Known();

    private Known before = new Known();

    private static final class Known {
        final Map<Long, Use> uses = new HashMap<>();
        final Map<Long, String> callersOfTheAllocator = new HashMap<>();
        final Map<List<Long>, Site> own = new HashMap<>();
    }

    BlockSites(Sites sites, long most) {
        this.sites = sites;
        this.most = most;
    }

    Use use(CensusRow row) {
        return row.isJvms()
                ? Use.JVM
                : row.stack() == 0 || row.library() != 0
                        ? Use.LIBRARY
                        : known.uses.computeIfAbsent(
                                row.stackHash(),
                                hash -> before.uses.containsKey(hash) ? before.uses.get(hash) : useOf(row.stack()));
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
                        : known.callersOfTheAllocator.computeIfAbsent(
                                row.stackHash(), hash -> callerOfTheAllocator(row.stack()))
                : libraries.computeIfAbsent(
                        row.library(),
                        library -> plainName(new String(MallocHooks.libraryName(library), StandardCharsets.UTF_8)));
    }

    /** No native frame lies between Java and the allocator in a downcall, or in a JNI function that ends in a jump to it. */
    private static String callerOfTheAllocator(long stack) {
        StackTraceElement[] innermost = NativeLibrary.stack(MallocHooks.javaStack(stack, 1));
        return innermost.length > 0 && innermost[0].getClassName().endsWith(".Unsafe") ? "Unsafe" : "direct calls";
    }

    /** Returns the row's own site if it has one or is {@code worthOne}, and otherwise that of all its library's rest. */
    Site of(CensusRow row, Kind kind, boolean worthOne) {
        Site rest = rest(kind, row.sort().isMemory() ? library(row) : "");
        List<Long> key = List.of(row.stackHash(), row.place(), (long) rest.id);
        Site site = known.own.getOrDefault(key, before.own.get(key));
        site = site != null || !worthOne || isFull() ? site : sites.of(frames(row.stack(), row.trace()), rest);
        if (site != null && site.hasStack() && known.own.put(key, site) == null) {
            site.addUsers(1);
            site.library = rest.library;
        }
        return site != null ? site : rest;
    }

    /** The row's own site, with its native stack. No census keeps it. */
    Site unlisted(CensusRow row, Kind kind) {
        Site site = sites.of(frames(row.stack(), row.trace()), rest(kind, library(row)));
        site.library = library(row);
        site.nativeStack = NativeStacks.text(row.trace());
        return site;
    }

    /** The site of all that has none of its own. */
    Site rest(Kind kind, String library) {
        Site rest = stackless.computeIfAbsent(
                kind.name + ' ' + library, key -> sites.stackless(kind.name, kind.traits, null));
        rest.library = library;
        return rest;
    }

    /** Their own site, which also has the native stack of most of them, unless the JDK's own native code made them. */
    Site withNativeStack(Blocks blocks, Kind kind) {
        CensusRow most = Collections.max(blocks.rows, Comparator.comparingLong(CensusRow::blocks));
        Site site = of(most, kind, true);
        if (site.hasStack()
                && site.nativeStack.isEmpty()
                && most.trace() != 0
                && !JDKS_LIBRARIES.contains(library(most))) {
            site.nativeStack = NativeStacks.text(most.trace());
        }
        return site;
    }

    boolean isFull() {
        return known.own.size() >= most;
    }

    /** Lets go of the sites that have no blocks any more. */
    void endCensus() {
        before.own.values().forEach(site -> site.addUsers(-1));
        before = known;
        known = new Known();
    }

    /** Where there is no Java stack, the native function stands for one. */
    static StackTraceElement[] frames(long stack, long trace) {
        if (stack != 0) {
            return NativeLibrary.stack(MallocHooks.javaStack(stack, Integer.MAX_VALUE));
        }
        String[] innermost = NativeStacks.text(trace).split("[\t\n]", 4);
        if (innermost.length < 3) {
            return new StackTraceElement[0];
        }
        String function = innermost[1].isEmpty()
                ? "0x" + Long.toHexString(Long.parseLong(innermost[2]))
                : innermost[1].replaceFirst("(?<=.)\\(.*", "").replace('.', '_');
        return new StackTraceElement[] {new StackTraceElement(plainName(innermost[0]), function, null, Frame.NATIVE)};
    }

    private static String plainName(String library) {
        return LibraryNames.withoutRandomPart(library).replaceAll("\\p{Cntrl}", "?");
    }
}
