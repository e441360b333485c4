package io.nativescope.analysis.event;

import io.nativescope.terms.Figures;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the analysis reads of nativescope's own events. A record has the name of its event, and a component that of its
 * field, but for {@code time}, which is the event's start. The classes in {@code io.nativescope.events} describe them.
 */
public final class AgentEvents {
    public static final String PREFIX = "nativescope.";
    public static final String SNAPSHOT = PREFIX + "Snapshot";
    public static final String CHUNK_END = PREFIX + "ChunkEnd";
    public static final String CRASH = PREFIX + "Crash";

    public static final String FATE = PREFIX + "Fate";

    private AgentEvents() {}

    /** The number that tells one JVM's events from another's. */
    public static long jvmOf(Event event) {
        return event.number("jvm");
    }

    public static long pidOf(Event crash) {
        return crash.number("pid");
    }

    public record Jvm(
            long pid,
            String host,
            long rank,
            String program,
            String javaVersion,
            String collector,
            String mode,
            boolean attached,
            String module,
            String service,
            String labels) {}

    public record ChunkEnd(String ending) {}

    public record Coverage(long time, String subject, String status, String detail, boolean unmatched, boolean failed) {
        public Coverage {
            unmatched |= FirstRelease.wasUnmatched(detail);
        }
    }

    public record Site(
            long siteId,
            String site,
            String caller,
            String stack,
            String jar,
            String tests,
            boolean lastUse,
            String nativeStack) {}

    public record OwnCode(String names) {}

    public record Kind(
            String kind, String noun, String advice, String family, String unit, boolean collectable, String packages) {
        /** Whether a stack passes through the library that hands these out. */
        public boolean isUsedBy(List<Frame> stack) {
            List<String> names = packages.isEmpty() ? List.of() : List.of(packages.split(" "));
            return stack.stream().anyMatch(frame -> frame.isIn(names));
        }

        /** A family or a unit from a later release reads as that of plain handles. */
        public KindTraits traits() {
            return family.isEmpty()
                    ? FirstRelease.traits(kind)
                    : new KindTraits(
                            constant(family, KindTraits.Family.HANDLE),
                            constant(unit, KindTraits.Unit.HANDLES),
                            collectable);
        }

        private static <E extends Enum<E>> E constant(String id, E otherwise) {
            return Stream.of(otherwise.getDeclaringClass().getEnumConstants())
                    .filter(constant -> constant.name().equalsIgnoreCase(id))
                    .findFirst()
                    .orElse(otherwise);
        }
    }

    public record Snapshot(long time, long snapshot, boolean complete, long tests) {}

    public record HandleTotal(
            long time,
            String kind,
            long opened,
            long closed,
            long live,
            long untracked,
            long opens,
            long closedUnseen,
            boolean estimated) {}

    public record HandleSnapshot(
            long time,
            long snapshot,
            long siteId,
            String kind,
            long opened,
            long live,
            long confirmed,
            long settled,
            long lost,
            long forgotten,
            long late,
            long confirmedLate,
            long liveSize,
            long lateSize,
            Duration oldestAge,
            String examples,
            String lastUses,
            boolean openedByLibrary,
            String heldBy,
            boolean dropped)
            implements SiteSnapshot {
        @Override
        public long sequence() {
            return snapshot;
        }

        @Override
        public long level() {
            return live;
        }

        @Override
        public boolean isInBytes() {
            return false;
        }

        @Override
        public long samples() {
            return confirmed;
        }

        @Override
        public boolean isEstimate() {
            return confirmed < live || confirmedLate < late;
        }
    }

    public record Bound(String functions, String limit) {}

    /** Any of the events that extend {@code FaultEvent}. */
    public record Fault(long time, long siteId, String kind, String problem, long count, String detail) {}

    /** The open and the close that came before a wrong call, from the events that extend {@code ClosedHandleEvent}. */
    public record EarlierCalls(
            long siteId,
            String kind,
            String problem,
            long count,
            String thread,
            String closedKind,
            long closeSiteId,
            String closeSite,
            String closeThread,
            long openSiteId,
            String openSite,
            String openThread,
            String nativeStack,
            String closeNativeStack,
            String openNativeStack) {}

    /** What the events that name a site have in common, or some of them. */
    public record AtSite(
            long jvm,
            long siteId,
            String site,
            String kind,
            String library,
            long live,
            long liveSize,
            long blocks,
            long bytes,
            String nativeStack) {}

    public static AtSite atSite(Event event) {
        return Decoder.decode(AtSite.class, event);
    }

    public record ArrayPin(long time, Duration duration, String site) {}

    public record LongSections(
            long time,
            long revision,
            long siteId,
            String library,
            String symbol,
            String array,
            long arraySize,
            long count,
            long stillHeld,
            Duration longest,
            Duration waitedForCore,
            Duration total) {}

    public record PinSnapshot(String library, String symbol, long count, Duration total) {}

    public record MpiSnapshot(long look) {}

    public record MpiWait(
            long time,
            long look,
            long siteId,
            String operation,
            String communicator,
            long peer,
            long tag,
            Duration waited,
            boolean polled) {}

    public record Memory(
            long time,
            long resident,
            long anonymous,
            long heapCommitted,
            long heapTouched,
            long nonHeap,
            long direct,
            long handles,
            long threads,
            long heapResident,
            long stacks,
            long jvmOther,
            long mapped,
            long malloc,
            String mallocByLibrary,
            long allocatorKept,
            long containerLimit,
            long containerUsed,
            long shared,
            long pooledThreads,
            long directLimit,
            long metaspace,
            long metaspaceLimit,
            long descriptors,
            long descriptorLimit) {
        public Figures figures() {
            return new Figures(
                    resident,
                    anonymous,
                    mapped,
                    shared,
                    heapResident,
                    heapTouched,
                    heapCommitted,
                    stacks,
                    direct,
                    nonHeap,
                    jvmOther,
                    allocatorKept,
                    malloc,
                    threads,
                    pooledThreads);
        }
    }

    public record BlockSnapshot(
            long time,
            long census,
            boolean complete,
            String kind,
            long siteId,
            String library,
            long blocks,
            long bytes,
            long footprint,
            long samples,
            long calls,
            Duration oldestAge,
            long lostBlocks,
            long lostBytes,
            long losses,
            long losingCalls,
            boolean collectable,
            String nativeStacks,
            boolean releasable,
            long lateBlocks,
            long lateBytes,
            long lateAtOnce,
            boolean arena,
            long callsMade,
            long error)
            implements SiteSnapshot {
        public long untouched() {
            return Math.max(0, bytes - footprint);
        }

        @Override
        public long late() {
            return lateBytes;
        }

        @Override
        public long sequence() {
            return census;
        }

        @Override
        public long level() {
            return bytes;
        }

        @Override
        public boolean isInBytes() {
            return true;
        }

        @Override
        public long settled() {
            return 0;
        }

        @Override
        public boolean isEstimate() {
            return samples < blocks;
        }
    }

    public record NativeStack(long stackId, String frames) {}

    public record OutOfMemory(long time, String message, String stack) {}

    public record Deadlock(
            long time,
            long cycle,
            long threadId,
            String threadName,
            String holds,
            String wants,
            String stack,
            boolean ended) {}
}
