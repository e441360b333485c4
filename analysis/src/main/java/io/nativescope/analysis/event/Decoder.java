package io.nativescope.analysis.event;

import io.nativescope.analysis.stack.Stack;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes one of the records in {@link AgentEvents} or {@link JdkEvents} from an event, field by field. */
final class Decoder {
    private static final ClassValue<Decoder> ALL = new ClassValue<>() {
        @Override
        protected Decoder computeValue(Class<?> type) {
            return new Decoder(type);
        }
    };

    private final Constructor<?> constructor;
    private final List<Function<Event, Object>> fields;

    private Decoder(Class<?> type) {
        constructor = type.getConstructors()[0];
        fields = Stream.of(type.getRecordComponents()).map(Decoder::reader).toList();
    }

    static String eventName(Class<? extends Record> type) {
        return (type.getEnclosingClass() == JdkEvents.class ? JdkEvents.PREFIX : AgentEvents.PREFIX)
                + type.getSimpleName();
    }

    static <R extends Record> R decode(Class<R> type, Event event) {
        Decoder decoder = ALL.get(type);
        Object[] values = new Object[decoder.fields.size()];
        Arrays.setAll(values, i -> decoder.fields.get(i).apply(event));
        try {
            return type.cast(decoder.constructor.newInstance(values));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Function<Event, Object> reader(RecordComponent component) {
        String name = component.getName();
        Map<Class<?>, Function<Event, Object>> byType = Map.of(
                long.class, name.equals("time") ? Event::time : event -> event.number(name),
                boolean.class, event -> event.flag(name),
                String.class, event -> event.text(name),
                Duration.class, event -> Duration.ofNanos(event.nanos(name)),
                Supplier.class, event -> (Supplier<Stack>) () -> Stack.of(event.stack()));
        return Objects.requireNonNull(byType.get(component.getType()), name);
    }
}
