package io.nativescope.bridge;

/** What happens when one woven method is called. A handle comes as a number or as an object, whichever it is. */
public interface Hook {
    void returned(long number, Object object, Object name);

    default void threw(long number, Object object) {}

    /** Another method of this hook has thrown, so the ledger has missed a call. */
    void failed(Throwable error);
}
