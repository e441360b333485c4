package io.nativescope.analysis.jvm;

import io.nativescope.analysis.memory.MemoryAccount;
import io.nativescope.analysis.stack.BuildTools;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * One recorded JVM.
 *
 * @param module the folder's name of a build tool's test JVM, or empty
 * @param tests how many ran
 * @param watched what was watched, what was not and what was dropped
 * @param totals exact counts by kind
 * @param privateEvents the recorded event types that may hold secrets
 */
public record RecordedJvm(
        Identity identity,
        String program,
        String javaVersion,
        String collector,
        String mode,
        boolean attached,
        String module,
        long tests,
        Instant start,
        Instant end,
        Ending ending,
        List<Watched> watched,
        List<Total> totals,
        List<Pinned> pinned,
        List<String> privateEvents,
        Timeline timeline,
        MemoryAccount memory) {

    /** Tells this JVM from the others in a report. */
    public String name() {
        return identity.name();
    }

    /** -1 outside an MPI job. */
    public int rank() {
        return identity.rank();
    }

    /** Why check mode's silence about this JVM proves nothing, though the agent itself worked. */
    public List<String> gaps() {
        if (!mode.equals(Mode.CHECK.toString()) || BuildTools.isOne(program) && tests == 0) {
            return List.of();
        }
        // The last snapshot makes good whatever the recording has missed before.
        Stream<String> dropped = watched.stream()
                .filter(each ->
                        each.status().equals("dropped") && !each.subject().equals("recording"))
                .map(each -> each.subject() + ": " + each.detail());
        Stream<String> death = Stream.of("it ended without a last snapshot, as after SIGKILL or a native exit()")
                .filter(words -> ending.id().equals(Ending.KILLED.id()));
        return Stream.concat(dropped, death).toList();
    }

    public boolean watches(String subject) {
        return watched.stream().anyMatch(each -> each.subject().equals(subject) && each.isSeen());
    }

    /** All the critical sections of one native function, however short. */
    public record Pinned(String library, String symbol, long count, long totalNanos) {}

    /**
     * One subject of the agent's watching.
     *
     * @param status watched, partly-watched, no-probe, not-watched, dropped or failed
     * @param unmatched whether all that is wrong is that a probe's lines matched no method
     * @param failed whether the agent meant to watch it and could not. Earlier agents then gave the status not-watched.
     */
    public record Watched(String subject, String status, String detail, boolean unmatched, boolean failed) {
        public boolean isWhole() {
            return "watched".equals(status);
        }

        public boolean lacksProbe() {
            return status.equals("no-probe");
        }

        public boolean isSeen() {
            return isWhole() || status.equals("partly-watched");
        }
    }

    /** The counts for one kind. The {@code untracked} ones found no room in the ledger. */
    public record Total(
            String kind, KindTraits traits, long opened, long closed, long live, long untracked, boolean estimated) {}
}
