package io.nativescope.analysis.event;

import io.nativescope.terms.Frame;
import java.util.List;

/** One recorded event, as a parser has it. Only this package reads its fields.
 * A field that the event lacks, as in a recording from an older release, reads as 0 or "". */
public interface Event {
    String type();

    /** The start, in milliseconds since the epoch. */
    long time();

    /** A number, or the Java id of a thread. */
    long number(String field);

    /** A time span, in nanoseconds. */
    long nanos(String field);

    boolean flag(String field);

    /** A string, or the name of a class or a thread. */
    String text(String field);

    /** The stack that JFR took, or no frames. */
    List<Frame> stack();
}
