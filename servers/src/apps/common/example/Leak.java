package example;

import java.io.File;

/** The switch of an application's planted leak, whose line ends in the comment {@code leak}. */
final class Leak {
    private Leak() {}

    /** The harness makes this file in the JVM's working folder. */
    static boolean isOn() {
        return new File("leak").exists();
    }
}
