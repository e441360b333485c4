package io.nativescope.watch;

import io.nativescope.analysis.jvm.RecordedJvm;
import java.util.Locale;
import java.util.stream.Stream;

/** Why a JVM's lack of findings proves nothing. */
public record Blindness(Reason reason, String words) {
    /** The label of the metric. */
    public enum Reason {
        /** The agent meant to watch something, and could not. */
        FAILED,
        NOT_WATCHED,
        DROPPED,
        SILENT,
        UNREADABLE,
        TOO_MANY;

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** What the user has switched off is no blindness. */
    static Stream<Blindness> of(RecordedJvm jvm) {
        return jvm.watched().stream()
                .filter(watched -> !watched.isSeen()
                        && !watched.lacksProbe()
                        && !watched.detail().contains("switched off"))
                .map(watched -> new Blindness(
                        watched.failed()
                                ? Reason.FAILED
                                : watched.status().equals("dropped") ? Reason.DROPPED : Reason.NOT_WATCHED,
                        watched.subject() + ": " + watched.detail()));
    }
}
