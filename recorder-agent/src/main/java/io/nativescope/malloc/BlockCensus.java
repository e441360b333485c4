package io.nativescope.malloc;

import io.nativescope.binding.AgentContext;
import io.nativescope.events.BlockSnapshotEvent;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.isolation.ProcessStatus;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.census.Sample;
import io.nativescope.ledger.census.Source;
import io.nativescope.ledger.sites.Site;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Takes a census of the live blocks with each snapshot, and shows them to the ledger as kinds that are counted in bytes. */
final class BlockCensus implements SnapshotWriter {
    private static final String LOST_BLOCKS = "lost blocks";
    private static final int SITES_AT_THE_END = 200;
    private static final int BYTES_OF_HEAP_FOR_A_SITE = 16 << 10;

    /** The JDK's buffers for its threads' I/O count among the direct buffers, though only their blocks may be seen. */
    private static final String CACHED_BUFFERS = "nio.direct-buffer";

    /** One kind's part of the last census. */
    private static final class Rows implements Source {
        final boolean isInBytes;
        volatile Map<Site, Blocks> bySite = Map.of();

        Rows(Kind kind) {
            isInBytes = kind.traits.unit() == KindTraits.Unit.BYTES;
            kind.add(this);
        }

        @Override
        public long live() {
            return isInBytes
                    ? 0
                    : bySite.values().stream().mapToLong(blocks -> blocks.count).sum();
        }

        @Override
        public void count(Census census) {
            census.opened += live();
            bySite.forEach((site, blocks) -> {
                census.add(new Sample(site, blocks.count, 0, 0, blocks.sums.bytes, blocks.since())).blocks =
                        isInBytes ? blocks.sums : null;
            });
        }
    }

    private final Ledger ledger;
    private final Coverage coverage;
    private final JdkInternals internals;
    private final boolean attached;
    private final BlockSites sites;
    private final NativeStacks nativeStacks = new NativeStacks();
    private final Map<Kind, Rows> kinds = new HashMap<>();
    private Crowds crowds;
    private Descriptors descriptors;
    private Totals totals;
    private boolean hasSnapshot;
    private boolean ending;
    /** Whether all that a cleaner would free has been freed. */
    private boolean isCollected;

    /** Whether the hooks are in place. */
    volatile boolean started;

    BlockCensus(AgentContext context) {
        ledger = context.ledger();
        coverage = ledger.coverage;
        internals = context.internals();
        attached = context.attached();
        sites = new BlockSites(ledger.sites, context.options().maxMemory() / BYTES_OF_HEAP_FOR_A_SITE);
    }

    /** The last census, or a new one before the first snapshot. */
    synchronized Totals totals() {
        return hasSnapshot ? totals : countAnew();
    }

    /** As they were at the last census. */
    synchronized Descriptors descriptors() {
        return descriptors;
    }

    /** Takes a census for its totals alone, which writes no event. */
    synchronized Totals countAnew() {
        take(false);
        return totals;
    }

    @Override
    public void beginChunk() {
        nativeStacks.beginChunk();
    }

    @Override
    public synchronized void finish() {
        ending = true;
        if (!started || ledger.mode != Mode.CHECK) {
            return;
        }
        isCollected = LastCollection.run(() -> countAnew().mayBeGarbage());
        if (attached) {
            // A block from before the attach may hold the only pointer to a later one.
            coverage.set(LOST_BLOCKS, Status.NOT_WATCHED, "the agent came late, so only growth is judged");
            return;
        }
        search();
    }

    private void search() {
        long[] hidden = HiddenPointers.copy(internals);
        String obstacle = new String(
                MallocHooks.searchForLostBlocks(ProcessStatus.read().bytes("VmSwap") > 0), StandardCharsets.UTF_8);
        Reference.reachabilityFence(hidden);
        if (!obstacle.isEmpty()) {
            coverage.set(LOST_BLOCKS, Status.FAILED, obstacle + ", so only growth is judged");
        }
    }

    /** Finds the blocks from this era on that a test, or a class of them, has lost. None is returned twice. */
    synchronized Map<Site, BlockSnapshotEvent> lostBy(String test, int era) {
        Map<Site, Blocks> lost = new HashMap<>();
        if (MallocHooks.mayHaveLost(era)) {
            search();
            try {
                for (Blocks blocks : Blocks.bySite(MallocHooks.takeCensusOfLost(era))) {
                    boolean counts = !blocks.freesUnseen && sites.use(blocks.first()) == BlockSites.Use.LIBRARY;
                    Site site = counts
                            ? sites.unlisted(
                                    blocks.first(), blocks.first().sort().kindIn(ledger))
                            : null;
                    if (counts && isOf(test, site)) {
                        lost.computeIfAbsent(site, key -> new Blocks()).add(blocks);
                        blocks.rows.forEach(row -> MallocHooks.dismiss(row.stack(), row.trace()));
                    }
                }
            } finally {
                MallocHooks.endCensus();
            }
        }
        lost.values().forEach(blocks -> blocks.sums.blocks = (int) blocks.count);
        return lost.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().sums));
    }

    /** What may be the work of a test that runs beside this one is left for that, or for their class. */
    private boolean isOf(String test, Site site) {
        return site.tests.isEmpty()
                ? ledger.sites.tests.runsOnly(test)
                : site.tests.get(0).name().equals(test)
                        || test.indexOf('#') < 0 && site.tests.get(0).name().startsWith(test);
    }

    @Override
    public synchronized void write(boolean all) {
        if (started) {
            take(true);
            hasSnapshot = true;
            ledger.libraries.update(totals.byLibrary);
        }
    }

    private void take(boolean bySite) {
        try {
            // First, since it drops the records of those that were closed unseen.
            descriptors = Descriptors.count();
            List<Blocks> census = Blocks.bySite(MallocHooks.takeCensus(bySite));
            census.stream().filter(blocks -> blocks.first().late()).forEach(this::addLate);
            census.removeIf(blocks -> blocks.first().late());
            List<Blocks> others = census.stream()
                    .filter(blocks -> !blocks.first().sort().isMemory())
                    .toList();
            census.removeIf(blocks -> !blocks.first().sort().isMemory());
            Map<Kind, Map<Site, Blocks>> live = count(census);
            if (bySite) {
                live.forEach((kind, each) -> {
                    kinds.computeIfAbsent(kind, Rows::new);
                    each.forEach((site, blocks) -> blocks.sums.nativeStacks = nativeStacks.of(blocks, site.hasStack()));
                    each.values().forEach(blocks -> blocks.sums.collectable &= !isCollected);
                });
                kinds.forEach((kind, rows) -> rows.bySite = live.getOrDefault(kind, Map.of()));
                crowds = crowds != null ? crowds : new Crowds(ledger, sites);
                crowds.update(others, descriptors);
            }
            noteGaps();
        } finally {
            MallocHooks.endCensus();
            sites.endCensus();
        }
    }

    private void addLate(Blocks blocks) {
        Sort sort = blocks.first().sort();
        Kind kind = sort.kindIn(ledger);
        long known = blocks.known();
        kind.countOpens(sort == Sort.LOCAL_REFERENCES ? known : 0);
        Site site = sites.withNativeStack(blocks, kind);
        site.lateAtOnce = Math.max(site.lateAtOnce, blocks.first().lateAtOnce());
        kind.addLate(new Sample(site, known, blocks.count - known, 0, blocks.sums.bytes, 0));
    }

    private Map<Kind, Map<Site, Blocks>> count(List<Blocks> census) {
        Totals sums = new Totals();
        Map<Kind, Map<Site, Blocks>> live = new HashMap<>();
        int rank = 0;
        for (Blocks blocks : census) {
            CensusRow row = blocks.first();
            if (blocks.freesUnseen) {
                coverage.set(
                        "blocks of " + sites.library(row),
                        Status.PARTLY_WATCHED,
                        "some are freed through a pointer to free, which the agent came too late to watch, and are left out");
                continue;
            }
            BlockSites.Use use = sites.use(row);
            sums.add(use, sites.library(row), blocks);
            Kind kind = kindOf(use, row);
            if (kind != null) {
                boolean worthASite = use == BlockSites.Use.CACHED_BUFFER
                        || blocks.sums.lostBlocks > 0
                        || isLasting(blocks)
                        || ending && rank++ < SITES_AT_THE_END;
                live.computeIfAbsent(kind, key -> new HashMap<>())
                        .computeIfAbsent(sites.of(row, kind, worthASite), site -> new Blocks())
                        .add(blocks);
            }
        }
        totals = sums;
        return live;
    }

    /** Null for blocks that count only in the account. */
    private Kind kindOf(BlockSites.Use use, CensusRow row) {
        if (use == BlockSites.Use.LIBRARY) {
            return row.sort().kindIn(ledger);
        }
        return use == BlockSites.Use.CACHED_BUFFER
                ? ledger.kindNamed(CACHED_BUFFERS).orElse(null)
                : null;
    }

    private static boolean isLasting(Blocks blocks) {
        return blocks.sums.oldestAge > 0
                && (blocks.sums.samples >= 3 && blocks.sums.bytes >= 16 << 10 || blocks.sums.bytes >= 128 << 10);
    }

    private void noteGaps() {
        if (MallocHooks.overflowed()) {
            coverage.set(
                    "blocks",
                    Status.DROPPED,
                    "the table of blocks filled, so later ones are left out (raise max-memory)");
        }
        if (sites.isFull()) {
            coverage.set(
                    "stacks of blocks", Status.DROPPED, "too many sites; later ones have no stack (raise max-memory)");
        }
        if (!MallocHooks.takesJavaStacks()) {
            coverage.set(
                    MallocWatch.SUBJECT,
                    Status.PARTLY_WATCHED,
                    "Java stacks cannot be taken safely here, or have filled their table");
        }
    }
}
