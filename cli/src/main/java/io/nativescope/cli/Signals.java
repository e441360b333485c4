package io.nativescope.cli;

import io.nativescope.launch.Windows;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Passes on the signals that would end this process, so that the command ends first and can still be reported on. */
final class Signals {
    private Signals() {}

    /** Waits for a process, and returns its exit status. */
    static int passOnUntilEnd(Process process) throws InterruptedException {
        Map<String, Object> before = new HashMap<>();
        for (String name : List.of("TERM", "INT", "HUP")) {
            handle(name, (Runnable) () -> send(name, process)).ifPresent(handler -> before.put(name, handler));
        }
        try {
            return process.waitFor();
        } finally {
            before.forEach(Signals::handle);
        }
    }

    /**
     * Installs a {@link Runnable} or an earlier handler, and returns the handler that it replaces. The JDK keeps {@code
     * sun.misc.Signal} for this use, but javac has a warning for it that cannot be suppressed.
     */
    private static Optional<Object> handle(String name, Object action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> type = Class.forName("sun.misc.SignalHandler");
            Object handler = action instanceof Runnable task
                    ? Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
                        task.run();
                        return null;
                    })
                    : action;
            return Optional.ofNullable(signal.getMethod("handle", signal, type)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler));
        } catch (ReflectiveOperationException unavailable) {
            // Windows has no HUP, and with -Xrs the JVM keeps out of signals.
            return Optional.empty();
        }
    }

    /** Whether this process's group is the one to which its terminal sends signals, wherever its output goes. */
    private static boolean isInForeground() {
        try {
            String stat = Files.readString(Path.of("/proc/self/stat"), StandardCharsets.ISO_8859_1);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
            return fields[2].equals(fields[5]);
        } catch (IOException notLinux) {
            return Screen.isTerminal();
        }
    }

    private static void send(String name, Process process) {
        // A terminal sends its Ctrl-C to the command too, and mpirun takes a second one for "abort at once".
        // Windows tells every process of the console, and has no way to tell only one.
        if (!Windows.IS_HOST && process.isAlive() && !(name.equals("INT") && isInForeground())) {
            try {
                new ProcessBuilder("sh", "-c", "kill -s " + name + ' ' + process.pid()).start();
            } catch (IOException noShell) {
                process.destroy();
            }
        }
    }
}
