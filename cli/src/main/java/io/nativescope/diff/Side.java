package io.nativescope.diff;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.stack.BuildTools;
import io.nativescope.top.Holding;
import io.nativescope.top.Measure;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What one side of a comparison holds.
 *
 * @param name what the user typed for it
 * @param absent how many JVMs did not run at that time
 * @param jvms those that count, each as it was last seen
 */
public record Side(String name, int absent, List<RecordedJvm> jvms, Map<Measure, List<Holding>> holdings) {
    /** The last event of a JVM that has ended comes a moment before the end of its recording. That of another may be a period old. */
    private static final long SLACK_OF_ENDED_MILLIS = 1000;

    private static final long SLACK_MILLIS = 15_000;

    /** The JVMs that ran at {@code since} or later. A build tool's counts only if there is no other. */
    public static Side of(String name, Analysis analysis, long since) {
        List<RecordedJvm> ran = analysis.jvms().stream()
                .filter(jvm -> !jvm.memory().direct().isEmpty() || !jvm.totals().isEmpty())
                .filter(jvm -> jvm.ending().equals(Ending.RUNNING)
                        || jvm.end().toEpochMilli()
                                        + (jvm.ending().wasRecorded() ? SLACK_OF_ENDED_MILLIS : SLACK_MILLIS)
                                >= since)
                .toList();
        List<RecordedJvm> programs = ran.stream()
                .filter(jvm -> !BuildTools.isOne(jvm.program()) || jvm.tests() > 0)
                .toList();
        List<RecordedJvm> jvms = programs.isEmpty() ? ran : programs;
        Set<Identity> chosen = jvms.stream().map(RecordedJvm::identity).collect(Collectors.toSet());
        Map<Measure, List<Holding>> holdings = new EnumMap<>(Measure.class);
        for (Measure measure : Measure.values()) {
            holdings.put(
                    measure,
                    measure.holdings(analysis).stream()
                            .filter(holding -> chosen.contains(holding.jvm()))
                            .toList());
        }
        return new Side(name, analysis.jvmsAtAnyTime() - ran.size(), jvms, holdings);
    }

    /** Whether both are of the very same runs, at two times. */
    boolean isOfSameRunsAs(Side other) {
        return runs().equals(other.runs());
    }

    private Set<List<Object>> runs() {
        return jvms.stream()
                .map(jvm ->
                        List.<Object>of(jvm.identity().host(), jvm.identity().pid(), jvm.start()))
                .collect(Collectors.toSet());
    }

    /** Whether any of its JVMs watched this. */
    boolean watches(String subject) {
        return jvms.stream().anyMatch(jvm -> jvm.watches(subject));
    }
}
