package io.nativescope.jmc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.openjdk.jmc.common.IDescribable;
import org.openjdk.jmc.common.item.IAccessorKey;
import org.openjdk.jmc.common.item.IItem;
import org.openjdk.jmc.common.item.IMemberAccessor;
import org.openjdk.jmc.common.item.IType;
import org.openjdk.jmc.common.unit.ContentType;
import org.openjdk.jmc.common.unit.StructContentType;

/** A type of event that the plugin makes for its pages. Each of its events has the fields of a recorded one, and some more. */
public final class DerivedType {
    /** A field that the plugin adds. */
    record Field(String id, ContentType<?> type, String name) {}

    private record Item(IType<IItem> type, IItem recorded, Map<Field, Object> added) implements IItem {
        @Override
        public IType<?> getType() {
            return type;
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }
    }

    private final StructContentType<IItem> type;
    private final List<IItem> items = new ArrayList<>();

    /** {@code keeps} says which of the recorded type's fields stay. Those of an event's time always do. */
    DerivedType(String id, String name, IType<IItem> recorded, Predicate<String> keeps, List<Field> added) {
        type = new StructContentType<>(id, name, recorded.getDescription());
        recorded.getAccessorKeys().forEach((key, words) -> {
            String field = key.getIdentifier();
            if (added.stream().noneMatch(other -> other.id().equals(field))
                    && (keeps.test(field) || field.matches("startTime|duration|\\(endTime\\)"))) {
                keep(key, words, recorded);
            }
        });
        added.forEach(field -> add(field, field.type()));
    }

    private <T> void keep(IAccessorKey<T> key, IDescribable words, IType<IItem> recorded) {
        IMemberAccessor<T, IItem> accessor = recorded.getAccessor(key);
        type.addField(
                key.getIdentifier(),
                key.getContentType(),
                words.getName(),
                words.getDescription(),
                item -> accessor.getMember(((Item) item).recorded()));
    }

    @SuppressWarnings("unchecked")
    private <T> void add(Field field, ContentType<T> content) {
        type.addField(field.id(), content, field.name(), field.name(), item ->
                (T) ((Item) item).added().get(field));
    }

    /** Events must come in order of time. */
    void add(IItem recorded, Map<Field, Object> added) {
        items.add(new Item(type, recorded, added));
    }

    public IType<IItem> type() {
        return type;
    }

    public List<IItem> items() {
        return items;
    }
}
