package io.nativescope.read;

import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.stack.Frames;
import io.nativescope.terms.Frame;
import java.lang.reflect.Modifier;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;

/** Shows the analysis an event from the JDK's parser. */
record FileEvent(RecordedEvent event, Stacks stacks) implements Event {
    /** The parser shares one stack among a chunk's events, and converting it again for each would take most of the time. */
    static final class Stacks {
        private static final int KEPT = 10_000;

        private final Map<RecordedStackTrace, List<Frame>> converted = new IdentityHashMap<>();

        List<Frame> of(RecordedStackTrace stack) {
            if (converted.size() == KEPT) {
                converted.clear();
            }
            return converted.computeIfAbsent(stack, FileEvent::frames);
        }
    }

    @Override
    public String type() {
        return event.getEventType().getName();
    }

    @Override
    public long time() {
        return event.getStartTime().toEpochMilli();
    }

    @Override
    public long number(String field) {
        Object value = event.hasField(field) ? event.getValue(field) : null;
        if (value instanceof RecordedThread thread) {
            return thread.getJavaThreadId();
        }
        return value instanceof Number number ? number.longValue() : 0;
    }

    @Override
    public long nanos(String field) {
        return event.hasField(field) ? event.getDuration(field).toNanos() : 0;
    }

    @Override
    public boolean flag(String field) {
        return event.hasField(field) && event.getBoolean(field);
    }

    @Override
    public String text(String field) {
        Object value = event.hasField(field) ? event.getValue(field) : null;
        if (value instanceof RecordedClass type) {
            return type.getName();
        }
        if (value instanceof RecordedThread thread) {
            return Objects.toString(thread.getJavaName(), "");
        }
        return value instanceof String text ? text : "";
    }

    @Override
    public List<Frame> stack() {
        if (event.getStackTrace() == null) {
            return List.of();
        }
        return stacks.of(event.getStackTrace());
    }

    private static List<Frame> frames(RecordedStackTrace stack) {
        // JFR leaves out the methods of a stack that was taken as its last chunk was being written.
        return stack.getFrames().stream()
                .filter(frame -> frame.getMethod() != null && frame.getMethod().getType() != null)
                .filter(frame -> !frame.getMethod().isHidden())
                .map(frame -> Frames.recorded(
                        frame.getMethod().getType().getName(),
                        frame.getMethod().getName(),
                        frame.getLineNumber(),
                        Modifier.isNative(frame.getMethod().getModifiers())))
                .toList();
    }
}
