package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.event.AgentEvents.BlockSnapshot;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.Crowd;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.LeakRule;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.text.Words;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The blocks that are a fault with no growth and no loss: much that is left to the collector, and hundreds of mappings. */
final class LeftBlocks {
    private LeftBlocks() {}

    /** The warnings, by their sites' ids. The limits apply to all callers of a line together. */
    static Map<Long, Draft> bySite(Rule rule, Jvm jvm, Thresholds limits) {
        Map<Long, Draft> drafts = new HashMap<>();
        long much = limits.value(LeakRule.MIN_HELD);
        for (List<SiteSeries<BlockSnapshot>> line : byLine(jvm, jvm.blocks().freedLate().stream())) {
            if (sum(line, site -> site.last().lateAtOnce()) >= much) {
                line.forEach(site -> drafts.put(site.siteId(), leftToCollector(rule, jvm, site.last())));
            }
        }
        Stream<SiteSeries<BlockSnapshot>> mappings = jvm.blocks().live().stream()
                .filter(site -> jvm.wasCheckedToTheEnd()
                        && site.last().kind().equals("mmap")
                        && !BlockDrafts.areArenas(jvm, site.last())
                        && !jvm.stack(site.siteId()).isInInitialiser());
        for (List<SiteSeries<BlockSnapshot>> line : byLine(jvm, mappings)) {
            if (sum(line, site -> site.last().blocks()) >= limits.value(Crowd.MIN_LEFT)) {
                line.forEach(site -> drafts.put(site.siteId(), stillMapped(rule, jvm, site.last())));
            }
        }
        return drafts;
    }

    private static Collection<List<SiteSeries<BlockSnapshot>>> byLine(
            Jvm jvm, Stream<SiteSeries<BlockSnapshot>> sites) {
        return sites.filter(site -> jvm.stack(site.siteId()).lead().isPresent())
                .collect(Collectors.groupingBy(site -> jvm.stack(site.siteId()).lead()))
                .values();
    }

    private static long sum(List<SiteSeries<BlockSnapshot>> sites, ToLongFunction<SiteSeries<BlockSnapshot>> figure) {
        return sites.stream().mapToLong(figure).sum();
    }

    private static Draft leftToCollector(Rule rule, Jvm jvm, BlockSnapshot last) {
        Draft draft = BlockDrafts.draft(
                rule,
                jvm,
                last,
                Severity.WARNING,
                last.lateBlocks(),
                Draft.passive(BlockDrafts.noun(last), "left to the collector"));
        draft.bytes = last.lateAtOnce();
        draft.untouched = 0;
        draft.explains = last.lateAtOnce();
        draft.estimated = !jvm.isChecking();
        draft.evidence.add(Words.bytes(last.lateBytes()) + " freed late by a cleaner or finalizer");
        draft.details.put("freedLate", last.lateBlocks());
        draft.advice =
                "Close or release the object that this line makes or fills, and do not wait for the collector. It does not see this memory, so a quiet heap may not be collected for hours.";
        return draft;
    }

    private static Draft stillMapped(Rule rule, Jvm jvm, BlockSnapshot last) {
        Draft draft = BlockDrafts.draft(
                rule, jvm, last, Severity.WARNING, last.blocks(), Draft.passive(BlockDrafts.noun(last), "never freed"));
        draft.bytes = last.bytes();
        draft.explains = last.footprint();
        draft.evidence.add("still mapped at the end");
        draft.advice = BlockDrafts.free(jvm, last);
        return draft;
    }
}
