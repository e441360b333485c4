package io.nativescope.fields;

import io.nativescope.isolation.Classes;
import io.nativescope.isolation.JdkInternals;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** A probe's {@code through=}: the fields in which one object wraps others. */
public final class Wrappers {
    private final List<FieldPath> fields = new ArrayList<>();

    public Wrappers(List<String> names, JdkInternals internals) {
        names.forEach(name -> fields.add(FieldPath.of(List.of(name), internals, true)));
        Classes.initialise(IdentityHashMap.class);
    }

    /** Returns an object and all that it wraps, at any depth, each once. A field may hold an array of them. */
    public List<Object> unwrap(Object outermost) {
        List<Object> found = new ArrayList<>();
        Map<Object, Object> seen = new IdentityHashMap<>();
        add(outermost, found, seen);
        for (int next = 0; next < found.size(); next++) {
            for (FieldPath field : fields) {
                Object inner = FieldPath.read(field, found.get(next));
                for (Object each : inner instanceof Object[] array ? array : new Object[] {inner}) {
                    add(each, found, seen);
                }
            }
        }
        return found;
    }

    private static void add(Object object, List<Object> found, Map<Object, Object> seen) {
        if (object != null && seen.put(object, object) == null) {
            found.add(object);
        }
    }
}
