package io.nativescope.jmc;

import io.nativescope.analysis.Event;
import java.util.HashMap;
import java.util.Map;
import org.openjdk.jmc.common.item.IAccessorKey;
import org.openjdk.jmc.common.item.IItem;
import org.openjdk.jmc.common.item.IMemberAccessor;
import org.openjdk.jmc.common.item.IType;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.UnitLookup;

/** Shows the analysis one of JMC's items at a time. */
final class ItemEvent implements Event {
    private final String type;
    private final Map<String, IMemberAccessor<?, IItem>> fields = new HashMap<>();
    private IItem item;

    ItemEvent(IType<IItem> type) {
        this.type = type.getIdentifier();
        for (IAccessorKey<?> key : type.getAccessorKeys().keySet()) {
            fields.put(key.getIdentifier(), type.getAccessor(key));
        }
    }

    Event showing(IItem next) {
        item = next;
        return this;
    }

    @Override
    public String type() {
        return type;
    }

    @Override
    public long time() {
        return ((IQuantity) value("startTime")).clampedLongValueIn(UnitLookup.EPOCH_NS) / 1_000_000;
    }

    @Override
    public long number(String field) {
        Object value = value(field);
        if (value instanceof IQuantity quantity) {
            return quantity.longValue();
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
        return value(field) instanceof String text ? text : "";
    }

    private Object value(String field) {
        IMemberAccessor<?, IItem> accessor = fields.get(field);
        return accessor == null ? null : accessor.getMember(item);
    }
}
