package io.nativescope.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A process that the harness started. Its output goes to a log, with the time of each line. */
final class Child {
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(60);
    private static final List<Process> STARTED = new ArrayList<>();
    private static boolean isExiting;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Child::killAll));
    }

    private final Process process;
    private final Path log;
    private final Thread reader;

    Child(List<String> command, Path workingFolder, Path log, Consumer<String> listener) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(workingFolder.toFile()).redirectErrorStream(true);
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        // Spark has no other setting that keeps it from looking for an outer address.
        builder.environment().put("SPARK_LOCAL_IP", Stage.HOST);
        this.log = log;
        process = start(builder);
        reader = new Thread(() -> read(listener), log.toString());
        reader.setDaemon(true);
        reader.start();
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** The command for a JVM that is not on trial, and should leave the processors to those that are. */
    static List<String> smallJava(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(jdkTool("java"), "-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
        Collections.addAll(command, arguments);
        return command;
    }

    private static synchronized Process start(ProcessBuilder builder) throws IOException {
        if (isExiting) {
            throw new IOException("the harness was stopped");
        }
        Process process = builder.start();
        STARTED.add(process);
        return process;
    }

    /** A killed JVM's recording can still be read. */
    private static synchronized void killAll() {
        isExiting = true;
        STARTED.forEach(Process::destroyForcibly);
        STARTED.forEach(process -> process.onExit().join());
    }

    private void read(Consumer<String> listener) {
        try (BufferedReader lines = process.inputReader(UTF_8);
                Writer out = Files.newBufferedWriter(log)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                out.write(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line + '\n');
                out.flush();
                listener.accept(line);
            }
        } catch (IOException e) {
            // A child whose output nobody reads would hang. Its end is noticed.
            process.destroyForcibly();
        }
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    Path log() {
        return log;
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Returns the exit status. */
    int awaitExit(Duration patience) throws IOException, InterruptedException {
        if (!process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new IOException("a command did not end; see " + log);
        }
        reader.join();
        return process.exitValue();
    }

    void stop() {
        // Process.destroy would close the output before its last lines are read.
        process.toHandle().destroy();
        process.onExit()
                .completeOnTimeout(process, TIME_TO_EXIT.toSeconds(), TimeUnit.SECONDS)
                .join();
        if (process.isAlive()) {
            process.destroyForcibly().onExit().join();
        }
    }
}
