package io.nativescope.terms;

/**
 * The note that the agent leaves in a JVM's folder of chunks, and that only a JVM which died suddenly leaves behind. It
 * tells a person what to do with the folder, and a report where the JVM's crash log may be.
 */
public final class ReadMe {
    public static final String FILE = "READ-ME.txt";

    // Each of these begins a line.
    public static final String JVM = "JVM id: ";
    public static final String PID = "Process id: ";
    public static final String FOLDER = "Working folder: ";
    public static final String CRASH_LOG = "A crash log would be at: ";

    /** What the agent itself writes of a death for which the JVM has no log, beside the note. */
    public static final String ABORT_LOG = "abort.log";

    /** Who freed or unmapped the memory on which the JVM has crashed, beside the note. */
    public static final String GONE_LOG = "gone-memory.log";

    /** The chunk, beside the note, that is added to the recording when the JVM ends or its chunks are merged. */
    public static final String LAST_CHUNK = "jvm-information.chunk";

    /** What stands in the {@code jvmFlags} of that chunk's event. */
    public static final String NO_SECRETS = "nativescope has left out the arguments that could hold secrets";

    public static final String ADVICE = """
            This folder belongs to a JVM that is still running, or that was killed or has crashed. Until a JVM ends well, the
            .jfr file beside this folder is empty, and its data is in here. Mission Control cannot open the last chunk as it is.

            To see the findings:                     nativescope report FOLDER
            To get one file for Mission Control:     nativescope merge --output app.jfr FOLDER
            """;

    private ReadMe() {}
}
