package io.nativescope.api;

/** Where one kind's opens and closes go. */
interface Counter {
    /** False while calls would go nowhere. */
    boolean isCounting();

    void opened(long handle, String label, long bytes) throws Throwable;

    void closed(long handle) throws Throwable;
}
