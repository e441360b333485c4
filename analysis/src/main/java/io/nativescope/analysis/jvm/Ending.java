package io.nativescope.analysis.jvm;

/** How a JVM ended: {@code id} is for programs, and {@code words} complete "the JVM ...". */
public record Ending(String id, String words) {
    public static final Ending UNKNOWN = new Ending("unknown", "was still running, or died suddenly");
    public static final Ending EXIT = new Ending("exit", "ended by itself");

    /** Not of the JVM: the JUnit extension judges each test as if it were a whole program. */
    public static final Ending TEST = new Ending("test", "had finished the test");

    public static final Ending CRASH = new Ending("crash", "crashed");

    static Ending of(String id) {
        return switch (id) {
            case "" -> UNKNOWN;
            case "exit" -> EXIT;
            case "test" -> TEST;
            case "halt" -> new Ending(id, "was stopped by Runtime.halt");
            case "crash" -> CRASH;
            case "out-of-memory" -> new Ending(id, "ran out of memory");
            case "exit-with-hooks-running" -> new Ending(id, "was exiting, with shutdown hooks still running");
            default -> new Ending(id, "was stopped by " + id);
        };
    }
}
