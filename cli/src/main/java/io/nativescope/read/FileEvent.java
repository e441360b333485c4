package io.nativescope.read;

import io.nativescope.analysis.Event;
import io.nativescope.analysis.Frame;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import jdk.jfr.consumer.RecordedEvent;

/** Shows the analysis an event from the JDK's parser. */
record FileEvent(RecordedEvent event) implements Event {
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
        return event.hasField(field) ? event.getLong(field) : 0;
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
        return event.hasField(field) ? Objects.requireNonNullElse(event.getString(field), "") : "";
    }

    @Override
    public List<Frame> stack() {
        if (event.getStackTrace() == null) {
            return List.of();
        }
        return event.getStackTrace().getFrames().stream()
                .filter(frame -> !frame.getMethod().isHidden())
                .map(frame -> Frame.recorded(
                        frame.getMethod().getType().getName(),
                        frame.getMethod().getName(),
                        frame.getLineNumber(),
                        Modifier.isNative(frame.getMethod().getModifiers())))
                .toList();
    }
}
