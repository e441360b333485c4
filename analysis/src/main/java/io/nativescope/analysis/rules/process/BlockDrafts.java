package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.event.AgentEvents.BlockSnapshot;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.Certainty;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.LibraryAdvice;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;

/** The words of a finding about blocks. */
final class BlockDrafts {
    private BlockDrafts() {}

    static String free(Jvm jvm, BlockSnapshot last) {
        return jvm.stack(last.siteId()).hasJavaFrames()
                ? "Free or close what this line makes."
                : "Have the native code free what it allocates here.";
    }

    static String noun(BlockSnapshot last) {
        return last.kind().equals("mmap") ? "memory mapping" : "native memory block";
    }

    static Draft draft(
            Rule rule, Jvm jvm, BlockSnapshot last, Severity severity, long count, LongFunction<String> summary) {
        Stack stack = jvm.stack(last.siteId());
        boolean mapped = last.kind().equals("mmap");
        Draft draft = new Draft(rule, severity, last.kind(), stack, count, summary);
        draft.since = last.time() - last.oldestAge().toMillis();
        draft.partBeforeWindow = jvm.blocks().partBeforeWindow(last);
        draft.untouched = Math.round((double) last.untouched() * count / last.blocks());
        draft.nativeStack = last.bytes() > 0 ? jvm.blocks().mainStack(last.siteId()) : jvm.nativeStack(last.siteId());
        draft.problem = stack.frames().isEmpty() ? last.library() : "";
        draft.evidence.add((mapped ? "mapped" : "allocated")
                + (stack.hasJavaFrames() && draft.nativeStack.isEmpty() ? "" : " in " + last.library())
                + (stack.hasJavaFrames()
                        ? " by " + stack.callee()
                        : stack.frames().isEmpty() ? " from many places" : " with no Java frame to name"));
        draft.details.put("library", last.library());
        jvm.jar(last.siteId()).ifPresent(jar -> draft.details.put("jar", jar));
        return draft;
    }

    static void addGrowth(Draft draft, SiteSeries<BlockSnapshot> site, Growth growth) {
        draft.evidence.add(
                "growing " + Words.bytes(Math.round(growth.perSecond())) + "/s (from " + Words.bytes(growth.from())
                        + " to " + Words.bytes(growth.to()) + " in " + Words.duration(growth.over()) + ')');
        draft.since = growth.since();
        draft.details.put("bytesPerSecond", Math.round(growth.perSecond()));
        draft.trend = site.series().points();
    }

    /** Whether these are the arenas of an allocator that is not watched. Any line may be the one that makes those grow. */
    static boolean areArenas(Jvm jvm, BlockSnapshot last) {
        return last.kind().equals("mmap")
                && (last.arena() || LibraryAdvice.isInAllocator(jvm.blocks().mainStack(last.siteId())));
    }

    /** Makes one finding of a library's growing arenas, at the line under which they grew most. */
    static Draft ofArenas(List<Draft> drafts) {
        Draft most = Collections.min(
                drafts,
                Comparator.<Draft, Severity>comparing(draft -> draft.severity).thenComparing(draft -> -draft.bytes));
        Object library = most.details.get("library");
        Draft all = new Draft(
                most.rule,
                most.severity,
                most.kind,
                most.stack,
                drafts.stream().mapToLong(draft -> draft.count).sum(),
                count -> "The allocator in " + library + " keeps growing"
                        + (most.stack.hasJavaFrames() ? ", and the line is uncertain" : ""));
        all.certainty = Certainty.SUSPECTED;
        all.since = most.since;
        all.partBeforeWindow = drafts.stream()
                        .mapToDouble(draft -> draft.partBeforeWindow * draft.count)
                        .sum()
                / Math.max(1, all.count);
        all.problem = most.problem;
        all.trend = most.trend;
        all.nativeStack = most.nativeStack;
        all.evidence.addAll(most.evidence);
        all.details.putAll(most.details);
        all.details.put("lineUncertain", true);
        drafts.forEach(draft -> {
            all.bytes += draft.bytes;
            all.untouched += draft.untouched;
            all.explains += draft.explains;
            all.addBytesOf(draft.stack, draft.bytes);
        });
        all.advice =
                "The library shares this memory out by itself, so this is only the line that most often made it ask for more. Close or free what the program gets from the library, or give its heap a limit.";
        return all;
    }
}
