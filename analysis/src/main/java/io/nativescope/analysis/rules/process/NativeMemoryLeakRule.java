package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.event.AgentEvents.BlockSnapshot;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.memory.Blocks;
import io.nativescope.analysis.rule.Certainty;
import io.nativescope.analysis.rule.CoarseRule;
import io.nativescope.analysis.rule.Crowd;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.LeakedHandles;
import io.nativescope.analysis.rule.LibraryAdvice;
import io.nativescope.analysis.rule.NativeSite;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Threshold;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.rule.Urgency;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.terms.Figures;
import io.nativescope.terms.Frame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Blocks from malloc, new, Unsafe or mmap, in any library. */
public final class NativeMemoryLeakRule extends CoarseRule {
    private static final Threshold BLOCK_GROWTH = Threshold.megabytes(
            "block-growth", "Least growth of blocks", "The least rise in one site's native memory that is growth.", 3);

    private static final Duration LEAST_TIME = Duration.ofSeconds(10);
    private static final int LEAST_SAMPLES = 10;
    /** One caller counts if it has this part of the least growth. */
    private static final int CALLERS_SHARE = 32;

    private static final int LEAST_LOSSES = 10;
    private static final int LEAST_LOSING_CALLS = 3;

    /** What one call of the program's own code must lose to be a warning. */
    private static final int MANY_BLOCKS = 100;

    private static final long MANY_BYTES = 1 << 20;

    /** Those of a {@link NativeSite}. */
    private record Totals(long calls, long losingCalls, long losses, long lostBytes, Set<Optional<Frame>> losingAll) {
        boolean isAllLost(Stack stack) {
            return losingAll.contains(stack.site());
        }

        static Totals of(Jvm jvm, NativeSite place) {
            return new Totals(
                    place.total(BlockSnapshot::calls),
                    place.total(BlockSnapshot::losingCalls),
                    place.total(BlockSnapshot::losses),
                    place.total(BlockSnapshot::lostBytes),
                    place.linesThatLoseAll(jvm));
        }
    }

    public NativeMemoryLeakRule() {
        super(
                new About(
                        "native-memory-leak",
                        "Native memory leak",
                        "Native memory from one site keeps growing, is left to a finalizer or, in check mode, nothing points to it at the end.",
                        Area.BLOCKS,
                        Harm.WASTES,
                        Needs.NOTHING_MORE),
                Net.BLOCKS,
                BLOCK_GROWTH,
                HeapGrowthRule.MEMORY_GROWTH,
                LeakRule.MIN_HELD,
                Crowd.MIN_LEFT,
                Urgency.LASTING);
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits, List<Draft> finer) {
        LeakedHandles handles = new LeakedHandles(jvm, finer);
        List<Draft> drafts = new ArrayList<>();
        Map<Long, Draft> left = LeftBlocks.bySite(this, jvm, limits);
        Map<String, List<Draft>> arenas = new TreeMap<>();
        for (NativeSite place : NativeSite.all(jvm)) {
            Map<Long, Growth> growths = growths(jvm, place, limits);
            Totals totals = Totals.of(jvm, place);
            for (SiteSeries<BlockSnapshot> site : place.callers()) {
                BlockSnapshot last = site.last();
                Optional<Growth> growth = Optional.ofNullable(growths.get(last.siteId()));
                Optional<Draft> draft = jvm.stack(last.siteId()).isRecorders()
                        ? Optional.empty()
                        : judge(jvm, site, totals, growth, Optional.ofNullable(left.remove(last.siteId())), limits);
                handles.openedWith(last)
                        .filter(leak -> leak.severity == Severity.WARNING
                                || draft.filter(own -> own.severity == Severity.WARNING)
                                        .isEmpty())
                        .or(() -> draft.isPresent() ? handles.inLibraryOf(last, growth) : handles.withOneEach(last))
                        .ifPresentOrElse(
                                leak -> handles.addTo(leak, last),
                                () -> draft.ifPresent(found -> (found.certainty == Certainty.SUSPECTED
                                                        && BlockDrafts.areArenas(jvm, last)
                                                ? arenas.computeIfAbsent(last.library(), library -> new ArrayList<>())
                                                : drafts)
                                        .add(found)));
            }
        }
        arenas.values().forEach(ofLibrary -> drafts.add(BlockDrafts.ofArenas(ofLibrary)));
        for (SiteSeries<BlockSnapshot> site : jvm.blocks().freedLate()) {
            BlockSnapshot last = site.last();
            if (last.bytes() == 0
                    && left.containsKey(last.siteId())
                    && handles.openedWith(last)
                            .filter(leak -> leak.severity == Severity.WARNING)
                            .or(() -> handles.inLibraryOf(last, Optional.empty()))
                            .isEmpty()) {
                drafts.add(left.get(last.siteId()));
            }
        }
        return drafts;
    }

    private Optional<Draft> judge(
            Jvm jvm,
            SiteSeries<BlockSnapshot> site,
            Totals totals,
            Optional<Growth> growth,
            Optional<Draft> left,
            Thresholds limits) {
        BlockSnapshot last = site.last();
        Optional<Draft> lost = last.lostBlocks() > 0 || totals.isAllLost(jvm.stack(last.siteId()))
                ? Optional.of(lost(jvm, last, totals))
                : keptInTables(jvm, last, totals);
        Optional<Draft> draft = lost.filter(found -> found.severity == Severity.WARNING)
                .or(() -> left)
                .or(() -> growth.map(found -> growing(jvm, last, found, limits)))
                .or(() -> lost);
        draft.ifPresent(found -> growth.ifPresent(rise -> BlockDrafts.addGrowth(found, site, rise)));
        return draft;
    }

    /** By the id of each caller's site. It is empty unless they have grown enough together. */
    private static Map<Long, Growth> growths(Jvm jvm, NativeSite place, Thresholds limits) {
        // Blocks without a stack are the sum of the sites that are too small to list, which takes longer to settle.
        boolean hasStack = !jvm.stack(place.callers().get(0).siteId()).frames().isEmpty();
        long least = limits.value(hasStack ? BLOCK_GROWTH : HeapGrowthRule.MEMORY_GROWTH);
        long leastOfOne = least / Math.min(place.callers().size(), CALLERS_SHARE);
        Map<Long, Growth> growths = new HashMap<>();
        place.callers()
                .forEach(site -> growth(jvm, site, leastOfOne).ifPresent(found -> growths.put(site.siteId(), found)));
        return growths.values().stream().mapToLong(Growth::rise).sum() >= least ? growths : Map.of();
    }

    private static Optional<Growth> growth(Jvm jvm, SiteSeries<BlockSnapshot> site, long minRise) {
        BlockSnapshot last = site.last();
        return jvm.growthJudge()
                .growth(site, minRise, () -> jvm.blocks().levels(last.library()))
                .filter(growth -> growth.over().compareTo(LEAST_TIME) >= 0)
                .filter(growth -> last.samples() >= LEAST_SAMPLES || !last.isEstimate() && last.blocks() > 0)
                // After an attach, code may free through a pointer that goes round the hooks.
                .filter(growth -> !jvm.wasAttachedTo()
                        || 2 * growth.riseOf(jvm.process().overWholeLife(Figures.OUTSIDE_JAVA)) >= growth.rise());
    }

    private Draft growing(Jvm jvm, BlockSnapshot last, Growth growth, Thresholds limits) {
        boolean couldBeReleased = last.releasable() && last.bytes() >= limits.value(LeakRule.MIN_HELD);
        boolean mayBeGarbage = last.collectable()
                && !couldBeReleased
                && !jvm.heap()
                        .wasCollectedThroughout(growth.over(), jvm.handles().lastTime());
        Urgency urgency = bound(jvm, last, growth)
                .map(limit -> Urgency.ofBounded(jvm, limit))
                .orElseGet(() -> Urgency.ofNativeMemory(jvm, limits, growth));
        Draft draft = mayBeGarbage
                ? BlockDrafts.draft(
                        this,
                        jvm,
                        last,
                        Severity.INFO,
                        last.blocks(),
                        Draft.passive(
                                BlockDrafts.noun(last),
                                "still held " + jvm.ending().lastMoment()))
                : BlockDrafts.draft(
                        this, jvm, last, urgency.severity(), last.blocks(), Draft.piling(BlockDrafts.noun(last)));
        draft.suspect(growth);
        draft.bytes = last.bytes();
        draft.explains = last.footprint();
        draft.estimated = last.isEstimate();
        if (last.isEstimate()) {
            draft.evidence.add("estimated from " + Words.count(last.samples(), "sample"));
        }
        if (!mayBeGarbage) {
            urgency.explainIn(draft);
        }
        draft.advice = mayBeGarbage
                ? "A cleaner or a finalizer may free them, and there were too few collections to tell. Close their objects, and do not wait for that."
                : BlockDrafts.free(jvm, last)
                        + " If it fills a cache, give that a limit. Check mode tells whether anything still points to the blocks.";
        if (couldBeReleased && last.collectable()) {
            draft.evidence.add("their objects are kept, or wait for a collection");
        }
        return draft;
    }

    /** What limits the site's blocks, if those that have no limit are too few to make up its growth. */
    private static Optional<String> bound(Jvm jvm, BlockSnapshot last, Growth growth) {
        Stack stack = jvm.stack(last.siteId());
        List<Blocks.Share> shares = jvm.blocks().shares(last);
        long unbounded = shares.stream()
                .filter(share -> jvm.bounds().of(share.nativeStack(), stack).isEmpty())
                .mapToLong(Blocks.Share::bytes)
                .sum();
        return shares.stream()
                .flatMap(share -> jvm.bounds().of(share.nativeStack(), stack).stream())
                .findFirst()
                .filter(limit -> 2 * unbounded < growth.rise());
    }

    private Draft lost(Jvm jvm, BlockSnapshot last, Totals totals) {
        boolean certain = isLostAgainAndAgain(jvm, last, totals);
        boolean all = totals.isAllLost(jvm.stack(last.siteId())) || 10 * last.lostBlocks() >= 9 * last.blocks();
        Draft draft = BlockDrafts.draft(
                this,
                jvm,
                last,
                certain ? Severity.WARNING : Severity.INFO,
                all ? last.blocks() : last.lostBlocks(),
                Draft.passive(BlockDrafts.noun(last), certain ? "never freed" : "lost"));
        draft.bytes = all ? last.bytes() : last.lostBytes();
        draft.explains = Math.round((double) last.footprint() * draft.bytes / last.bytes());
        draft.evidence.add("nothing points to " + (draft.count == 1 ? "it" : "them") + " at the end");
        draft.details.put("lost", last.lostBlocks());
        if (!certain) {
            draft.details.put(Draft.ONCE, true);
        }
        draft.advice = certain
                ? BlockDrafts.free(jvm, last)
                        + jvm.jar(last.siteId())
                                .map(jar ->
                                        " If there is nothing to close, the leak is in " + jar + ": tell its makers.")
                                .orElse(" If it returns nothing to free, the native function must free it.")
                : "This happened only a few times, as when a library starts or stops. It matters only if it happens often.";
        return draft;
    }

    /** What a library loses as it starts or stops is a one-off, however many blocks that is. */
    private static boolean isLostAgainAndAgain(Jvm jvm, BlockSnapshot last, Totals totals) {
        Stack stack = jvm.stack(last.siteId());
        boolean repeated = totals.losses() >= LEAST_LOSSES && totals.losingCalls() >= LEAST_LOSING_CALLS;
        boolean hasJavaStack = stack.hasJavaFrames();
        boolean isOwnCode = hasJavaStack
                && jvm.jar(last.siteId()).isEmpty()
                && !stack.isInInitialiser()
                && !stack.isLoadingLibrary();
        boolean much = totals.losses() >= MANY_BLOCKS || totals.lostBytes() >= MANY_BYTES;
        boolean inEveryCall = last.callsMade() > 0 && totals.losingCalls() >= last.callsMade();
        return repeated
                || inEveryCall && isOwnCode
                || much && (isOwnCode || !hasJavaStack && last.oldestAge().toSeconds() > 0);
    }

    /** With every handle closed, such a library should hold nothing for a call that was made again and again. */
    private Optional<Draft> keptInTables(Jvm jvm, BlockSnapshot last, Totals totals) {
        return LibraryAdvice.kindsInTablesOf(last.library())
                .filter(kinds -> jvm.wasCheckedToTheEnd() && !jvm.wasAttachedTo())
                .filter(kinds -> totals.calls() >= LEAST_LOSSES
                        && !jvm.stack(last.siteId()).isInInitialiser()
                        && jvm.handles().areAllClosed(kinds))
                .map(kinds -> {
                    Draft draft = BlockDrafts.draft(
                            this,
                            jvm,
                            last,
                            Severity.WARNING,
                            last.blocks(),
                            Draft.passive(BlockDrafts.noun(last), "never freed"));
                    draft.bytes = last.bytes();
                    draft.explains = last.footprint();
                    draft.evidence.add("kept although the program closed every id that it was given");
                    draft.advice =
                            "The native code behind this call opens an id and does not close it. Tell the binding's makers, and call it less often meanwhile.";
                    return draft;
                });
    }
}
