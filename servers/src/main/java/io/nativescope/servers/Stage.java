package io.nativescope.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One start of a server: its folders, its processes and its load. Closing it ends them all. */
final class Stage implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    /** Enough for any one step on a starved machine. */
    static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final long POLL_MILLIS = 200;
    private static final Set<Integer> GIVEN_PORTS = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final Path work;
    private final Optional<Product> product;
    private final Load load = new Load();
    private final Deque<Child> children = new ArrayDeque<>();
    private final Map<String, Child> jvms = new LinkedHashMap<>();
    private final List<Watch> watches = new ArrayList<>();

    /** With a {@code product}, each JVM of the server starts with the agent, and has {@code watch} beside it. */
    Stage(Path folder, Optional<Product> product) throws IOException {
        this.folder = folder;
        this.product = product;
        work = Files.createDirectories(folder.resolve("work/tmp")).getParent();
    }

    /** Servers start at the same time, so a port may be taken before it is bound. */
    static int freePort() throws IOException {
        while (true) {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
                if (GIVEN_PORTS.add(socket.getLocalPort())) {
                    return socket.getLocalPort();
                }
            }
        }
    }

    /** Flags such as {@code --add-opens}, for each of the packages, which are apart by white space. */
    static List<String> moduleFlags(String flag, String packages) {
        return Stream.of(packages.strip().split("\\s+"))
                .map(name -> flag + '=' + name + "=ALL-UNNAMED")
                .toList();
    }

    /** The working folder of every process. It is deleted at the end. */
    Path work() {
        return work;
    }

    Load load() {
        return load;
    }

    /** The JVMs on trial, by name. */
    Map<String, Child> jvms() {
        return jvms;
    }

    List<Watch> watches() {
        return watches;
    }

    /** Starts a JVM that is on trial. */
    void startJvm(String name, List<String> arguments) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(Child.jdkTool("java"), "-Djava.io.tmpdir=" + work.resolve("tmp")));
        if (product.isPresent()) {
            Path recordings =
                    Files.createDirectories(folder.resolve("recordings").resolve(name));
            Watch watch = new Watch(name, recordings);
            start(
                    name + "-watch",
                    product.get().command("watch", recordings.toString()),
                    line -> watch.read(Instant.now(), line));
            watches.add(watch);
            command.add(product.get().agentFlag(recordings));
        }
        command.add("-XX:ErrorFile=" + folder.resolve("hs_err_pid%p.log"));
        command.addAll(arguments);
        jvms.put(name, start(name, command, load::read));
    }

    /** Starts a JVM that sends the load. */
    void startClient(String... arguments) throws IOException {
        start("client", Child.smallJava(arguments), load::read);
    }

    private Child start(String name, List<String> command, Consumer<String> listener) throws IOException {
        Child child = new Child(command, work, folder.resolve(name + ".log"), listener);
        children.push(child);
        return child;
    }

    /** Runs a command to its end, which must have one of the {@code statuses}. */
    void run(String name, List<String> command, Duration patience, Set<Integer> statuses)
            throws IOException, InterruptedException {
        Child child = start(name, command, line -> {});
        int status = child.awaitExit(patience);
        children.remove(child);
        if (!statuses.contains(status)) {
            throw new IOException(name + " ended with status " + status + "; see " + child.log());
        }
    }

    void run(String name, List<String> command) throws IOException, InterruptedException {
        run(name, command, PATIENCE, Set.of(0));
    }

    /** Returns whether the condition came true before the deadline, and before any process ended. */
    boolean waitUntil(Instant deadline, BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline) || ended().isPresent()) {
                return false;
            }
            Thread.sleep(POLL_MILLIS);
        }
        return true;
    }

    void await(String what, BooleanSupplier condition) throws IOException, InterruptedException {
        if (!waitUntil(Instant.now().plus(PATIENCE), condition)) {
            throw new IOException("waited in vain for " + what + "; see "
                    + ended().map(Child::log).orElse(folder));
        }
    }

    void awaitPort(int port) throws IOException, InterruptedException {
        await("port " + port, () -> {
            try (Socket socket = new Socket(HOST, port)) {
                return socket.isConnected();
            } catch (IOException e) {
                return false;
            }
        });
    }

    /** Returns the time at which the leak began. */
    Instant switchLeakOn() throws IOException {
        Instant now = Instant.now();
        Files.createFile(work.resolve("leak"));
        Files.writeString(folder.resolve("leak-on.txt"), now + "\n");
        return now;
    }

    /** What is wrong with the server, if anything. It must be alive, have failed no request, and answer another. */
    Optional<String> harm() throws IOException, InterruptedException {
        long before = load.answered();
        boolean answers = waitUntil(
                Instant.now().plus(PATIENCE),
                () -> load.answered() > before || !load.failures().isEmpty());
        Optional<Child> dead =
                jvms.values().stream().filter(jvm -> !jvm.isAlive()).findFirst();
        if (dead.isPresent()) {
            return Optional.of("its JVM ended; see " + dead.get().log());
        }
        if (ended().isPresent()) {
            throw new IOException(
                    "a process beside the server ended; see " + ended().get().log());
        }
        List<String> failures = load.failures();
        if (!failures.isEmpty()) {
            return Optional.of(failures.size() + " requests failed, the first so: " + failures.get(0));
        }
        return answers ? Optional.empty() : Optional.of("it no longer answers");
    }

    private Optional<Child> ended() {
        return children.stream().filter(child -> !child.isAlive()).findFirst();
    }

    @Override
    public void close() throws IOException {
        load.stop();
        children.forEach(Child::stop);
        try (Stream<Path> files = Files.walk(work)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
