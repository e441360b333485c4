package io.nativescope.malloc;

import io.nativescope.binding.AgentContext;
import io.nativescope.isolation.ProcessStatus;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.sites.Site;
import io.nativescope.terms.Mode;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes a census of the live blocks with each snapshot. */
final class BlockCensus implements SnapshotWriter {
    private static final int SITES_AT_THE_END = 200;
    private static final int BYTES_OF_HEAP_FOR_A_SITE = 16 << 10;

    private final Ledger ledger;
    private final boolean attached;
    private final BlockSites sites;
    private final BlockEvents events;
    private final CachedBuffers cachedBuffers = new CachedBuffers();
    private Totals totals;
    private boolean countsCachedBuffers;
    private boolean ending;
    private volatile boolean started;

    BlockCensus(AgentContext context) {
        ledger = context.ledger();
        attached = context.attached();
        sites = new BlockSites(ledger.sites(), context.options().maxMemory() / BYTES_OF_HEAP_FOR_A_SITE);
        events = new BlockEvents(ledger.sites());
    }

    void start() {
        started = true;
    }

    /** The last census, or a new one before the first snapshot. */
    synchronized Totals totals() {
        if (totals == null) {
            write(false);
        }
        return totals;
    }

    @Override
    public void beginChunk() {
        events.beginChunk();
    }

    @Override
    public synchronized void finish() {
        ending = true;
        if (started && ledger.mode() == Mode.CHECK) {
            // A block that was not recorded may hold the only pointer to one that was.
            String obstacle = attached
                    ? "the agent came late"
                    : MallocHooks.overflowed()
                            ? "some blocks were not recorded"
                            : new String(
                                    MallocHooks.searchForLostBlocks(
                                            ProcessStatus.read().bytes("VmSwap") > 0),
                                    StandardCharsets.UTF_8);
            if (!obstacle.isEmpty()) {
                note("lost blocks", Coverage.Status.NOT_WATCHED, obstacle + ", so only growth is judged");
            }
        }
    }

    @Override
    public synchronized void write(boolean all) {
        if (!started) {
            return;
        }
        try {
            write(Blocks.bySite(), all);
        } finally {
            MallocHooks.endCensus();
        }
    }

    private void write(List<Blocks> census, boolean all) {
        Totals sums = new Totals();
        Map<Site, Blocks> live = new HashMap<>();
        Map<Site, Blocks> cached = new HashMap<>();
        int rank = 0;
        for (Blocks blocks : census) {
            CensusRow row = blocks.first();
            BlockSites.Use use = sites.use(row);
            if (blocks.freesUnseen) {
                note(
                        "blocks of " + sites.library(row),
                        Coverage.Status.PARTLY_WATCHED,
                        "some are freed through a pointer to free, which the agent came too late to watch, and are left out");
                continue;
            }
            sums.add(use, sites.library(row), blocks);
            if (use == BlockSites.Use.CACHED_BUFFER) {
                cached.computeIfAbsent(sites.of(row, CachedBuffers.KIND, true), site -> new Blocks())
                        .add(blocks);
            } else if (use == BlockSites.Use.LIBRARY) {
                boolean worthASite = blocks.lostBlocks > 0 || isLasting(blocks) || ending && rank++ < SITES_AT_THE_END;
                live.computeIfAbsent(sites.of(row, row.mapped() ? "mmap" : "malloc", worthASite), site -> new Blocks())
                        .add(blocks);
            }
        }
        totals = sums;
        ledger.libraries().update(sums.byLibrary);
        countCachedBuffers(cached);
        events.write(live, sites::library, all);
        noteGaps();
    }

    private static boolean isLasting(Blocks blocks) {
        return blocks.oldestSeconds > 0
                && (blocks.samples >= 3 && blocks.bytes >= 16 << 10 || blocks.bytes >= 128 << 10);
    }

    private void countCachedBuffers(Map<Site, Blocks> cached) {
        cachedBuffers.set(cached);
        if (!countsCachedBuffers && !cached.isEmpty()) {
            countsCachedBuffers = true;
            ledger.kindNamed(CachedBuffers.KIND).ifPresent(kind -> kind.add(cachedBuffers));
        }
    }

    private void noteGaps() {
        if (MallocHooks.overflowed()) {
            note(
                    "blocks",
                    Coverage.Status.DROPPED,
                    "the table of blocks filled, so later ones are left out (raise max-memory)");
        }
        if (sites.isFull()) {
            note(
                    "stacks of blocks",
                    Coverage.Status.DROPPED,
                    "too many sites; later ones have no stack (raise max-memory)");
        }
        if (!MallocHooks.takesJavaStacks()) {
            note(
                    MallocWatch.SUBJECT,
                    Coverage.Status.PARTLY_WATCHED,
                    "Java stacks cannot be taken safely here, or have filled their table");
        }
    }

    private void note(String subject, Coverage.Status status, String detail) {
        Coverage.Entry known = ledger.coverage().entries().get(subject);
        if (known == null || known.status() != status) {
            ledger.coverage().set(subject, status, detail);
        }
    }
}
