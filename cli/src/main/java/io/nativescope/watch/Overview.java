package io.nativescope.watch;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A folder's JVMs at one moment, each by the name of its file. A JVM that has recorded nothing may be blind and have no status. */
public record Overview(SortedMap<String, Status> statuses, SortedMap<String, List<Blindness>> blind) {
    Overview() {
        this(new TreeMap<>(), new TreeMap<>());
    }

    /** A JVM's own name with its labels, or else that of its file. */
    public String nameOf(String file) {
        return statuses.containsKey(file) ? statuses.get(file).jvm().identity().nameWithLabels() : file;
    }
}
