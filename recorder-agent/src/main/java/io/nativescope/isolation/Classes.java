package io.nativescope.isolation;

/** Initialises classes ahead of need. One whose initialiser meets a full stack or heap is unusable from then on. */
public final class Classes {
    private Classes() {}

    /** Initialises classes, and those nested in them. */
    public static void initialise(Class<?>... types) {
        try {
            for (Class<?> type : types) {
                for (Class<?> member : type.getNestMembers()) {
                    Class.forName(member.getName(), true, member.getClassLoader());
                }
            }
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
