package io.nativescope.library.mpi;

import io.nativescope.events.MpiBufferRaceEvent;
import io.nativescope.ledger.Ledger;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Optional;
import java.util.TreeSet;
import java.util.zip.CRC32C;

/** Check mode's watch on the bytes that active requests use. */
final class Races {
    /** The bytes of one buffer that one request uses. */
    static final class Region {
        final PendingRequest post;
        final Buffers.Watch watch;
        final boolean written;
        final long[] runs;
        long serial;
        long checksum;
        boolean overlapped;

        Region(PendingRequest post, Buffers.Watch watch, boolean written, long[] runs) {
            this.post = post;
            this.watch = watch;
            this.written = written;
            this.runs = runs;
        }

        long start() {
            return runs[0];
        }

        long end() {
            return runs[runs.length - 1];
        }

        boolean overlaps(Region other) {
            for (int mine = 0, theirs = 0; mine < runs.length && theirs < other.runs.length; ) {
                if (runs[mine + 1] <= other.runs[theirs]) {
                    mine += 2;
                } else if (other.runs[theirs + 1] <= runs[mine]) {
                    theirs += 2;
                } else {
                    return true;
                }
            }
            return false;
        }
    }

    /** Regions in order of address, so that a post is compared only with its neighbours. */
    private static final class Active {
        final TreeSet<Region> regions =
                new TreeSet<>(Comparator.comparingLong(Region::start).thenComparingLong(region -> region.serial));
        long longest;

        Optional<Region> overlapping(Region region) {
            for (Region other = regions.lower(new Region(null, null, false, new long[] {region.end()}));
                    other != null && other.start() + longest > region.start();
                    other = regions.lower(other)) {
                // A collected buffer's memory may since have gone to another.
                if (other.post != region.post && !other.watch.refersTo(null) && other.overlaps(region)) {
                    return Optional.of(other);
                }
            }
            return Optional.empty();
        }
    }

    private final Ledger ledger;
    private final Active read = new Active();
    private final Active written = new Active();
    private long serial;

    Races(Ledger ledger) {
        this.ledger = ledger;
    }

    synchronized void begin(Region region) {
        Optional<Region> other =
                written.overlapping(region).or(() -> region.written ? read.overlapping(region) : Optional.empty());
        region.overlapped = other.isPresent();
        other.ifPresent(earlier -> {
            earlier.overlapped = true;
            report(
                    region.post,
                    "overlapped",
                    region.post + " overlaps " + earlier.post + ", posted at " + earlier.post.site().line);
        });
        Active active = region.written ? written : read;
        region.serial = ++serial;
        active.regions.add(region);
        active.longest = Math.max(active.longest, region.end() - region.start());
        region.checksum = region.written ? -1 : checksum(region);
    }

    /** {@code completed} is false if the request was let go while it may still be active. */
    synchronized void end(Region region, boolean completed) {
        Active active = region.written ? written : read;
        if (active.regions.remove(region) && completed && region.checksum >= 0 && !region.overlapped) {
            long now = checksum(region);
            if (now >= 0 && now != region.checksum) {
                report(region.post, "changed", "the buffer of " + region.post + " differed at completion");
            }
        }
        active.longest = active.regions.isEmpty() ? 0 : active.longest;
    }

    synchronized void clear() {
        read.regions.clear();
        written.regions.clear();
    }

    private void report(PendingRequest post, String problem, String detail) {
        ledger.faults.add(MpiBufferRaceEvent::new, post.site(), problem, detail, 1, null);
    }

    /** Returns -1 if the buffer is gone, or its arena is closed or another thread's. */
    private static long checksum(Region region) {
        if (!(region.watch.get() instanceof ByteBuffer owner)) {
            return -1;
        }
        try {
            return checksum(region, owner.duplicate());
        } catch (RuntimeException refusedByItsArena) {
            return -1;
        }
    }

    private static long checksum(Region region, ByteBuffer view) {
        CRC32C sum = new CRC32C();
        for (int i = 0; i < region.runs.length; i += 2) {
            int end = (int) Math.max(0, Math.min(region.runs[i + 1] - region.watch.address, view.capacity()));
            sum.update(view.limit(end).position((int)
                    Math.max(0, Math.min(region.runs[i] - region.watch.address, end))));
        }
        return sum.getValue();
    }
}
