package io.nativescope.analysis.event;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.Rules;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.terms.KindTraits;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Timespan;
import jdk.jfr.ValueDescriptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every record to the event that it stands for, as JFR itself describes that. */
class DecoderTest {
    /** A reader makes the {@link DeathEvents}, so they have no event class. CrashIT and DeathIT read each of their fields. */
    static Stream<Class<?>> records() {
        return Stream.concat(
                Stream.of(Past.History.class),
                Stream.of(AgentEvents.class, JdkEvents.class).flatMap(events -> Stream.of(events.getClasses())));
    }

    private static EventType eventType(String name) throws ClassNotFoundException {
        if (name.startsWith(AgentEvents.PREFIX)) {
            String type = "io.nativescope.events." + name.substring(AgentEvents.PREFIX.length()) + "Event";
            return EventType.getEventType(Class.forName(type).asSubclass(jdk.jfr.Event.class));
        }
        return FlightRecorder.getFlightRecorder().getEventTypes().stream()
                .filter(type -> type.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("this JDK has no " + name));
    }

    private static Class<?> javaType(ValueDescriptor field) {
        if (field.getAnnotation(Timespan.class) != null) {
            return Duration.class;
        }
        return switch (field.getTypeName()) {
            case "boolean" -> boolean.class;
            case "int", "long", "double" -> long.class;
            case "jdk.types.StackTrace" -> Supplier.class;
            default -> String.class;
        };
    }

    private static void assertFits(Class<?> type, String eventName) throws ClassNotFoundException {
        EventType event = eventType(eventName);
        assertThat(event.getName()).isEqualTo(eventName);
        for (RecordComponent component : type.getRecordComponents()) {
            ValueDescriptor field =
                    event.getField(component.getName().equals("time") ? "startTime" : component.getName());
            assertThat(field).as(component.toString()).isNotNull();
            // A thread may be read as its id or as its name.
            boolean isThreadId = field.getTypeName().equals("java.lang.Thread") && component.getType() == long.class;
            assertThat(isThreadId ? long.class : javaType(field))
                    .as(component.toString())
                    .isEqualTo(component.getType());
        }
    }

    @ParameterizedTest
    @MethodSource("records")
    void everyComponentIsAFieldOfItsEvent(Class<? extends Record> type) throws ClassNotFoundException {
        if (type == AgentEvents.Fault.class) {
            for (Rule rule : Rules.ALL) {
                for (String name : rule.faultEvents()) {
                    assertFits(type, name);
                }
            }
        } else if (type == AgentEvents.EarlierCalls.class) {
            assertFits(type, "nativescope.UseAfterClose");
            assertFits(type, "nativescope.HandleMisuse");
        } else if (type == AgentEvents.AtSite.class) {
            List<EventType> events = List.of(
                    eventType("nativescope.HandleSnapshot"),
                    eventType("nativescope.BlockSnapshot"),
                    eventType("nativescope.UseAfterClose"));
            assertThat(type.getRecordComponents())
                    .allMatch(component ->
                            events.stream().anyMatch(event -> event.getField(component.getName()) != null));
        } else if (type != JdkEvents.GCLocker.class || Runtime.version().feature() < 25) {
            assertFits(type, Decoder.eventName(type));
        }
    }

    @Test
    void aKindFromTheFirstReleaseHasItsTraits() {
        assertThat(new AgentEvents.Kind("jni.weak-ref", "", "", "", "", false, "")
                        .traits()
                        .family())
                .isEqualTo(KindTraits.Family.REFERENCE);
        assertThat(new AgentEvents.Kind("any.thing", "", "", "pin", "bytes", true, "").traits())
                .isEqualTo(new KindTraits(KindTraits.Family.PIN, KindTraits.Unit.BYTES, true));
    }

    @Test
    void aHistoryOfAnEarlierReleaseHasItsBytesInKilobytes() {
        Past history = new Past.HandleHistory(1000, 1, Duration.ofMillis(200), Duration.ofMillis(100), "0-4 3-9");

        assertThat(history.buckets(true))
                .extracting(bucket -> bucket.time() + " " + bucket.last())
                .containsExactly("800 0", "899 4096", "900 3072", "999 9216");
    }
}
