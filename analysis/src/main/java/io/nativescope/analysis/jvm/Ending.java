package io.nativescope.analysis.jvm;

import java.util.List;

/** How a JVM ended: {@code id} is for programs, and {@code words} complete "the JVM ...". */
public record Ending(String id, String words) {
    public static final Ending UNKNOWN = new Ending("unknown", "was still running, or died suddenly");
    public static final Ending RUNNING = new Ending("running", "was still running");
    public static final Ending KILLED = new Ending("killed", "died suddenly, as of SIGKILL");
    public static final Ending OUT_OF_MEMORY = new Ending("out-of-memory", "ran out of memory");
    public static final Ending EXIT = new Ending("exit", "ended by itself");

    /** Not of the JVM: the JUnit extension judges each test as if it were a whole program. */
    public static final Ending TEST = new Ending("test", "had finished the test");

    public static final Ending HALT = new Ending("halt", "was stopped by Runtime.halt");
    public static final Ending CRASH = new Ending("crash", "crashed");

    /** The ids of the endings that nobody asked the JVM for. */
    public static final List<String> DEATHS = List.of(KILLED.id, CRASH.id, OUT_OF_MEMORY.id);

    /** Whether the JVM itself told of its end. */
    public boolean wasRecorded() {
        return !List.of(UNKNOWN.id, RUNNING.id, KILLED.id).contains(id);
    }

    public boolean isDeath() {
        return DEATHS.contains(id);
    }

    /** What to call the last that is known of the JVM. */
    public String lastMoment() {
        return wasRecorded() ? "at the end" : "at the last snapshot";
    }

    /** Whether the program ran to its end, so that what it left open it will never close. */
    public boolean endedByItself() {
        return equals(EXIT) || equals(TEST);
    }

    static Ending of(String id) {
        return switch (id) {
            case "" -> UNKNOWN;
            case "exit" -> EXIT;
            case "test" -> TEST;
            case "halt" -> HALT;
            case "crash" -> CRASH;
            case "out-of-memory" -> OUT_OF_MEMORY;
            case "running" -> RUNNING;
            case "killed" -> KILLED;
            case "exit-with-hooks-running" -> new Ending(id, "was exiting, with shutdown hooks still running");
            default -> new Ending(id, "was stopped by " + id);
        };
    }
}
