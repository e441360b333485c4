package io.nativescope.terms;

/** What a JVM has run out of. */
public enum Shortage {
    HEAP("Java heap space", "GC overhead"),
    METASPACE("Metaspace", "Compressed class space"),
    /** The last is Netty's, which counts its direct memory itself. */
    DIRECT_MEMORY("bytes of direct buffer memory", "Direct buffer memory", "byte(s) of direct memory"),
    THREADS("unable to create native thread"),
    /** The system says this, and the JDK passes it on in an {@code IOException}. */
    DESCRIPTORS(Shortage.TOO_MANY_FILES),
    /** The system refused the JVM itself. */
    NATIVE_MEMORY("Native memory allocation");

    public static final String TOO_MANY_FILES = "Too many open files";

    private final String[] phrases;

    Shortage(String... phrases) {
        this.phrases = phrases;
    }

    /** Null for any other message, such as that of an array that is too long. */
    public static Shortage of(String message) {
        for (Shortage shortage : values()) {
            for (String phrase : shortage.phrases) {
                if (message.contains(phrase)) {
                    return shortage;
                }
            }
        }
        return null;
    }
}
