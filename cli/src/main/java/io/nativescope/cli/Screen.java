package io.nativescope.cli;

import io.nativescope.read.Progress;
import java.time.Duration;
import picocli.CommandLine;

/** What the standard streams are connected to. */
final class Screen {
    private Screen() {}

    /** Whether a person is at the other end. From JDK 22 there can be a console without one. */
    static boolean isTerminal() {
        try {
            return System.console() != null
                    && (Runtime.version().feature() < 22
                            || (boolean) java.io.Console.class
                                    .getMethod("isTerminal")
                                    .invoke(System.console()));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError("JDK 22 has Console.isTerminal", e);
        }
    }

    static boolean hasColour() {
        return System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
                && !"dumb".equals(System.getenv("TERM"))
                && isTerminal();
    }

    static Progress progress(CommandLine command) {
        return new Progress(command.getErr(), isTerminal(), Duration.ofSeconds(isTerminal() ? 1 : 10));
    }
}
