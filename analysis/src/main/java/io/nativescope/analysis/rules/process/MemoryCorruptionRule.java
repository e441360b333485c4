package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.FaultRule;
import io.nativescope.analysis.text.Words;
import java.util.List;
import java.util.function.LongFunction;

/** A write beside a block or into a freed one, or a free of what {@code new} has made. */
public final class MemoryCorruptionRule extends FaultRule {
    /** It ends the problem of a fault whose site is the block's allocation. */
    private static final String UNKNOWN_CALL = ", in an unknown call";

    public MemoryCorruptionRule() {
        super(
                new About(
                        "memory-corruption",
                        "Memory corruption",
                        "Native code writes past a block, a direct buffer or a segment, or into one that has been freed.",
                        Area.BLOCKS,
                        Harm.CORRUPTS_OR_HANGS,
                        Needs.CHECK_MODE),
                "nativescope.MemoryCorruption");
    }

    @Override
    protected LongFunction<String> summary(Jvm jvm, AgentEvents.Fault fault) {
        String deed = fault.problem().replace(UNKNOWN_CALL, "");
        return count -> (isOfUnknownCall(fault) ? "Something " : "Native code ")
                + deed
                + (count == 1 ? "" : " " + Words.count(count, "time"));
    }

    private static boolean isOfUnknownCall(AgentEvents.Fault fault) {
        return fault.problem().endsWith(UNKNOWN_CALL);
    }

    @Override
    protected String advice(AgentEvents.Fault fault) {
        String problem = fault.problem();
        String mending = problem.contains(" new ")
                ? "Give what new makes to delete, and what new[] makes to delete[]."
                : problem.contains("release")
                        ? "Use the elements only until they are released. A later write is lost, or damages other memory."
                        : problem.contains("free")
                                ? "Free the block only when nothing uses it any more, and forget its address then."
                                : "Check the size that is allocated against the length that is written.";
        return (isOfUnknownCall(fault)
                        ? "This line only made the memory. The write came from a native thread, from Unsafe, or from a call that"
                                + " was not inspected, so look at all that is given its address. "
                        : "")
                + mending;
    }

    @Override
    protected String earlierFree(AgentEvents.Fault fault) {
        return fault.problem().contains("release") ? "released" : "freed";
    }

    /** Not every call is inspected, so a fault that comes again and again is found both with its call and without. */
    @Override
    protected boolean isToldByAnother(Jvm jvm, AgentEvents.Fault fault, List<AgentEvents.Fault> all) {
        return all.stream()
                .filter(other -> fault.problem().equals(other.problem() + UNKNOWN_CALL))
                .anyMatch(other -> origin(jvm, other).equals(origin(jvm, fault)));
    }

    /** The allocation, or for an array's elements their release. */
    private static Object origin(Jvm jvm, AgentEvents.Fault fault) {
        AgentEvents.EarlierCalls earlier = jvm.faults().earlierCalls(fault);
        return !earlier.openNativeStack().isEmpty()
                ? earlier.openNativeStack()
                : earlier.openSite().isEmpty()
                        ? earlier.closeNativeStack()
                        : jvm.stack(earlier.openSiteId()).usersPart();
    }
}
