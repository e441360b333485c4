package io.nativescope.bridge;

/** What happens when a woven method reaches the moment that its advice names: its entry, its return or a throw. */
public interface Hook {
    /**
     * The usual call. A handle comes as a number or as an object, whichever it is.
     *
     * @param detail one more value of the advice's choice, such as the handle's name, or null
     */
    default void called(long number, Object object, Object detail) {}

    /** Whether {@link Hooks#calledIfOn} is to call it. This is on a library's busiest paths, so it may only read a field. */
    default boolean isOn() {
        return true;
    }

    /** For a hook that needs more of the call. */
    default void calledWithDetails(
            long number, Object object, long result, Object name, Object owner, long size, Object sized) {}

    default void threw(long number, Object object) {}

    /** Returns what the woven method is to use in place of one of its arguments. */
    default Object replace(Object value, Object first, Object second) {
        return value;
    }

    /** The hook has thrown in this many calls lately, so the ledger has missed them. This runs on an agent's thread. */
    default void missed(int calls) {}

    /** Whether the hook has itself recorded what one of its errors means. If not, it is reported as the agent's own. */
    default boolean explains(Throwable error) {
        return false;
    }
}
