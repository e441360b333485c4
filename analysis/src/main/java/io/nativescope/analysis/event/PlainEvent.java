package io.nativescope.analysis.event;

import io.nativescope.terms.Frame;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** An event that no recording holds, made of its fields' values by name. */
public record PlainEvent(String type, long time, Map<String, Object> fields) implements Event {
    @Override
    public long number(String field) {
        return fields.get(field) instanceof Number number ? number.longValue() : 0;
    }

    @Override
    public long nanos(String field) {
        return fields.get(field) instanceof Duration span ? span.toNanos() : 0;
    }

    @Override
    public boolean flag(String field) {
        return Boolean.TRUE.equals(fields.get(field));
    }

    @Override
    public String text(String field) {
        return fields.get(field) instanceof String text ? text : "";
    }

    @Override
    public List<Frame> stack() {
        return List.of();
    }
}
