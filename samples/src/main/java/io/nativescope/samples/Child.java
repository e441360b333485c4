package io.nativescope.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A child process whose output goes to files in its working folder. */
public final class Child implements AutoCloseable {
    public static final Path AGENT =
            Path.of("recorder-agent/target/nativescope-agent.jar").toAbsolutePath();
    public static final Path CLI = Path.of("cli/target/nativescope.jar").toAbsolutePath();

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Process process;
    private final Path out;
    private final Path err;

    private Child(Process process, Path out, Path err) {
        this.process = process;
        this.out = out;
        this.err = err;
    }

    public static Child start(Path folder, List<String> command) {
        return start(folder, command, Map.of());
    }

    public static Child start(Path folder, List<String> command, Map<String, String> environment) {
        try {
            Path out = Files.createTempFile(folder, "child", ".out");
            Path err = Files.createTempFile(folder, "child", ".err");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().putAll(environment);
            return new Child(builder.start(), out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Process process() {
        return process;
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    /** Waits until the child has printed some text. */
    public Child await(String text) {
        return until(() -> out().contains(text) || err().contains(text), PATIENCE);
    }

    /** Waits for the end, and returns the exit status. */
    public int finish() {
        return finish(PATIENCE);
    }

    public int finish(Duration patience) {
        return until(() -> !process.isAlive(), patience).process.exitValue();
    }

    /** Waits for a successful end. */
    public Child succeed() {
        if (finish() != 0) {
            throw new IllegalStateException("exit status " + process.exitValue() + '\n' + out() + err());
        }
        return this;
    }

    /** Kills the child and its descendants, as {@code kill -9} does. */
    @Override
    public void close() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    private Child until(BooleanSupplier condition, Duration patience) {
        long start = System.nanoTime();
        while (true) {
            boolean wasAlive = process.isAlive();
            if (condition.getAsBoolean()) {
                return this;
            }
            if (!wasAlive || System.nanoTime() - start > patience.toNanos()) {
                close();
                throw new IllegalStateException("gave up waiting\n" + out() + err());
            }
            LockSupport.parkNanos(2_000_000);
        }
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
