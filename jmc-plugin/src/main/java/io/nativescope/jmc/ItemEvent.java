package io.nativescope.jmc;

import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.stack.Frames;
import io.nativescope.terms.Frame;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmc.common.IMCFrame;
import org.openjdk.jmc.common.IMCMethod;
import org.openjdk.jmc.common.IMCStackTrace;
import org.openjdk.jmc.common.IMCThread;
import org.openjdk.jmc.common.IMCType;
import org.openjdk.jmc.common.item.IItem;
import org.openjdk.jmc.common.item.IMemberAccessor;
import org.openjdk.jmc.common.item.IType;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.UnitLookup;

/** Shows the analysis one of JMC's items. */
record ItemEvent(String type, Map<String, IMemberAccessor<?, IItem>> fields, IItem item) implements Event {
    static Map<String, IMemberAccessor<?, IItem>> fields(IType<IItem> type) {
        Map<String, IMemberAccessor<?, IItem>> fields = new HashMap<>();
        type.getAccessorKeys().keySet().forEach(key -> fields.put(key.getIdentifier(), type.getAccessor(key)));
        return fields;
    }

    @Override
    public long time() {
        return startNanos() / 1_000_000;
    }

    long startNanos() {
        return ((IQuantity) value("startTime")).clampedLongValueIn(UnitLookup.EPOCH_NS);
    }

    long endNanos() {
        return startNanos() + nanos("duration");
    }

    @Override
    public long number(String field) {
        Object value = value(field);
        if (value instanceof IQuantity quantity) {
            return quantity.getType() == UnitLookup.MEMORY
                    ? quantity.clampedLongValueIn(UnitLookup.BYTE)
                    : quantity.longValue();
        }
        if (value instanceof IMCThread thread) {
            return Objects.requireNonNullElse(thread.getThreadId(), 0L);
        }
        return value instanceof Number number ? number.longValue() : 0;
    }

    @Override
    public long nanos(String field) {
        return value(field) instanceof IQuantity span ? span.clampedLongValueIn(UnitLookup.NANOSECOND) : 0;
    }

    @Override
    public boolean flag(String field) {
        return Boolean.TRUE.equals(value(field));
    }

    @Override
    public String text(String field) {
        if (value(field) instanceof IMCType type) {
            return type.getFullName();
        }
        return value(field) instanceof String text ? text : "";
    }

    @Override
    public List<Frame> stack() {
        return value("stackTrace") instanceof IMCStackTrace stack
                ? stack.getFrames().stream()
                        .filter(ItemEvent::isResolved)
                        .filter(frame -> !Boolean.TRUE.equals(frame.getMethod().isHidden()))
                        .map(ItemEvent::frame)
                        .toList()
                : List.of();
    }

    /** JFR leaves out the methods of a stack that was taken as its last chunk was being written. */
    private static boolean isResolved(IMCFrame frame) {
        IMCMethod method = frame.getMethod();
        return method != null
                && method.getMethodName() != null
                && method.getType() != null
                && method.getType().getFullName() != null;
    }

    private static Frame frame(IMCFrame frame) {
        return Frames.recorded(
                frame.getMethod().getType().getFullName(),
                frame.getMethod().getMethodName(),
                Objects.requireNonNullElse(frame.getFrameLineNumber(), 0),
                // JMC's own isNative() knows nothing of JFR's methods.
                Modifier.isNative(Objects.requireNonNullElse(frame.getMethod().getModifier(), 0)));
    }

    private Object value(String field) {
        IMemberAccessor<?, IItem> accessor = fields.get(field);
        return accessor == null ? null : accessor.getMember(item);
    }
}
