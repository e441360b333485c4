package io.nativescope.probe;

import java.util.Optional;
import java.util.stream.Stream;

/** Built-in code for what a probe's table cannot say. */
public enum Semantics {
    NONE,
    HDF5,
    MPI,
    FFM;

    static Optional<Semantics> named(String name) {
        return Stream.of(values())
                .filter(each -> each != NONE && each.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /**
     * Whether ids are counted up by each copy of the library for itself, and a close that fails leaves its handle open.
     * Other libraries give out addresses, and their closes count on the way in.
     */
    boolean hasCheckedIds() {
        return this == HDF5 || this == MPI;
    }
}
