package io.nativescope.binding;

import io.nativescope.probe.Probe;
import java.util.ArrayList;
import java.util.List;

/** Picks among a rule's kinds by an object's class: the first whose {@code for} line fits, or which has none. */
final class KindByClass extends ClassValue<Integer> {
    private final List<List<String>> types = new ArrayList<>();

    KindByClass(Probe probe, Probe.Statement statement) {
        for (String name : statement.kinds()) {
            probe.kinds().stream().filter(kind -> kind.name().equals(name)).forEach(kind -> types.add(kind.types()));
        }
    }

    @Override
    protected Integer computeValue(Class<?> type) {
        for (int kind = 0; kind < types.size(); kind++) {
            for (Class<?> each = type; each != null; each = each.getSuperclass()) {
                if (types.get(kind).isEmpty() || types.get(kind).contains(each.getName())) {
                    return kind;
                }
            }
        }
        return -1;
    }
}
