package io.nativescope.analysis.rule;

import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Point;
import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/** A finding in one JVM, before equal ones are merged. Its rule fills it in. */
public final class Draft {
    /** The key of a detail that marks what a library loses only as it starts or stops. */
    public static final String ONCE = "once";

    public final Rule rule;
    public final Severity severity;
    public final String kind;
    public final Stack stack;
    public final long count;

    /** Makes the summary from the count, which is known only after merging. */
    public final LongFunction<String> summary;

    public final List<String> evidence = new ArrayList<>();
    public final Map<String, Object> details = new LinkedHashMap<>();

    /** Keeps apart different faults of one rule at one site. */
    public String problem = "";

    public String advice = "";
    public boolean estimated;
    public Certainty certainty = Certainty.PROVEN;
    /** When the growth or the fault began, in milliseconds since the epoch, or 0 if that is not known. */
    public long since;

    /** The part of the count that was there before the window. If that is all of it, the draft is left out. */
    public double partBeforeWindow;

    public List<String> examples = List.of();

    /** Evidence that differs from rank to rank, and so is gathered from all. */
    public List<String> perRank = List.of();

    public List<Point> trend = List.of();
    public List<LabelledStack> related = List.of();
    public List<NativeFrame> nativeStack = List.of();
    /** Where the leaked handles were last used, if that is known. */
    public Stack lastUse = Stack.UNKNOWN;
    /** Whether that tells more than the stack, in which the application has no part. */
    public boolean lastUseLeads;
    /** The fields that lead from a root to what has leaked, if they are known. */
    public List<String> heldBy = List.of();

    /** The native memory behind it, if that is known. */
    public long bytes;
    /** The parts of those bytes that other lines allocated, such as those that used the handles. */
    public final Map<Frame, Long> bytesOfOtherLines = new HashMap<>();

    /** The part of those bytes that takes no memory, as its pages were never touched. */
    public long untouched;

    /** The most of the process's private memory that it may account for. A coarser rule does not report that again. */
    public long explains;

    public Draft(Rule rule, Severity severity, String kind, Stack stack, long count, LongFunction<String> summary) {
        this.rule = rule;
        this.severity = severity;
        this.kind = kind;
        this.stack = stack;
        this.count = count;
        this.summary = summary;
    }

    /** Notes which stack allocated some of the bytes. */
    public void addBytesOf(Stack allocator, long some) {
        allocator
                .lead()
                .filter(line -> !stack.frames().contains(line))
                .ifPresent(line -> bytesOfOtherLines.merge(line, some, Long::sum));
    }

    /** Marks it as something that only grows. */
    public void suspect(Growth growth) {
        certainty = Certainty.SUSPECTED;
        since = growth.since();
    }

    /** The summary of what only grows. */
    public static LongFunction<String> piling(String noun) {
        return count -> Words.count(count, noun) + (count == 1 ? " keeps growing" : " are piling up");
    }

    /** A summary such as "3 files were closed twice". */
    public static LongFunction<String> passive(String noun, String participle) {
        return count -> Words.count(count, noun) + (count == 1 ? " was " : " were ") + participle;
    }
}
