package io.nativescope.analysis.rules.process;

import io.nativescope.analysis.jvm.Deadlocks;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.stack.BuildTools;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Stacks;
import io.nativescope.analysis.text.Words;
import io.nativescope.terms.Frame;
import java.util.Comparator;
import java.util.List;

/** Cycles of threads that wait for each other's locks. */
public final class DeadlockRule extends Rule {

    public DeadlockRule() {
        super(new About(
                "deadlock",
                "Deadlock",
                "Threads wait for each other's locks.",
                Area.LOCKS,
                Harm.CORRUPTS_OR_HANGS,
                Needs.NOTHING_MORE));
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits) {
        return jvm.deadlocks().cycles().stream().map(cycle -> draft(jvm, cycle)).toList();
    }

    /** A deadlock in a build tool's own JVM hangs the build, whoever made it. */
    @Override
    public boolean isBuildTools(String program, Draft draft) {
        return !BuildTools.isOne(program) && super.isBuildTools(program, draft);
    }

    private Draft draft(Jvm jvm, Deadlocks.Cycle cycle) {
        // Which thread came first is chance, and the fingerprint must not be.
        List<LabelledStack> threads = cycle.threads().stream()
                .map(thread -> new LabelledStack(
                        '"' + thread.threadName() + "\" holds " + simple(thread.holds()) + " and wants "
                                + simple(thread.wants()),
                        Stacks.unblamed(thread.stack())))
                .sorted(Comparator.comparing(
                        thread -> thread.stack().site().map(Frame::toString).orElse("")))
                .toList();
        // A test that a time limit has freed from a deadlock has still found one.
        boolean isOver = cycle.hasEnded() && jvm.isService();
        Draft draft = new Draft(
                this,
                isOver ? Severity.INFO : Severity.WARNING,
                "jvm.lock",
                threads.get(0).stack(),
                threads.size(),
                cycle.hasEnded()
                        ? Draft.passive("thread", "deadlocked for a time")
                        : count -> Words.count(count, "thread") + (count == 1 ? " is" : " are") + " deadlocked");
        draft.since = cycle.since();
        draft.evidence.add(
                cycle.hasEnded()
                        ? "each waited for a lock that the next held, until one gave up"
                        : "each waits for a lock that the next holds");
        draft.related = threads;
        draft.advice = "Take these locks in one order everywhere, or let go of one before taking the other.";
        return draft;
    }

    /** As in Object@1b6d3586, and ReentrantLock@4554617c for that lock's synchronizer. */
    private static String simple(String lock) {
        return lock.substring(lock.lastIndexOf('.') + 1).replaceFirst("\\$(Nonf|F)airSync@", "@");
    }
}
