package io.nativescope.isolation;

/** Initialises classes ahead of need. One whose initialiser meets a full stack or heap is unusable from then on. */
public final class Classes {
    private Classes() {}

    /** Initialises classes, and those nested in them. */
    public static void initialise(Class<?>... types) {
        for (Class<?> type : types) {
            for (Class<?> member : type.getNestMembers()) {
                initialise(member.getName());
            }
        }
    }

    /** The events are named as in the recording, with spaces between them. */
    public static void initialiseEvents(String names) {
        for (String name : names.split(" ")) {
            initialise("io.nativescope.events." + name + "Event");
        }
    }

    private static void initialise(String name) {
        try {
            Class.forName(name);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
