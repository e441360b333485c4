package io.nativescope.ledger.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.events.JvmEvent;
import io.nativescope.terms.Mode;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** What a recording says of the process that made it. */
public final class ThisJvm {
    private static final List<String> RANK_VARIABLES = List.of("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK");

    private static final boolean HAS_MANAGEMENT = findManagement();

    private final Mode mode;
    private final boolean attached;
    private final String host = host();
    private volatile String collector = "";
    private volatile int rank = launchersRank();
    private volatile String service = "";
    private volatile String labels = "";

    public ThisJvm(Mode mode, boolean attached) {
        this.mode = mode;
        this.attached = attached;
    }

    /** Takes the service's name and the labels, each as NAME:VALUE. What a later attach does not give stays as it was. */
    public void name(String newService, List<String> newLabels) {
        service = newService.isEmpty() ? service : newService;
        labels = newLabels.isEmpty() ? labels : String.join("\n", newLabels);
    }

    /** For a launcher that did not say. */
    public void setRank(int known) {
        if (rank != known) {
            rank = known;
            write();
        }
    }

    /** Writes the event once more when the collector is known. Asking for that at start-up would take too long. */
    public void complete() {
        if (collector.isEmpty()) {
            collector = findCollector();
            write();
        }
    }

    public String collector() {
        complete();
        return collector;
    }

    public void write() {
        JvmEvent event = new JvmEvent();
        event.pid = ProcessHandle.current().pid();
        event.host = host;
        event.rank = rank;
        event.program = program();
        event.javaVersion = System.getProperty("java.version");
        event.collector = collector;
        event.mode = mode.toString();
        event.attached = attached;
        boolean runsTests = event.program.contains("surefire") || event.program.contains("GradleWorkerMain");
        event.module = runsTests ? new File(System.getProperty("user.dir")).getName() : "";
        event.service = service;
        event.labels = labels;
        event.commit();
    }

    /** Whether {@code ManagementFactory} can be used. */
    public static boolean hasManagement() {
        return HAS_MANAGEMENT;
    }

    /** On JDK 17 its initialiser fails in a folder whose name the locale cannot spell. */
    private static boolean findManagement() {
        try {
            Path.of(System.getProperty("user.dir"));
            return ModuleLayer.boot().findModule("java.management").isPresent();
        } catch (InvalidPathException e) {
            return false;
        }
    }

    /** The main class or jar. Its arguments may hold secrets. */
    public static String program() {
        String command = System.getProperty("sun.java.command", "");
        String jar = System.getProperty("java.class.path", "");
        return jar.contains(" ") && command.startsWith(jar) ? jar : command.split(" ")[0];
    }

    /** A file name that no other process will choose, on this host or another, even with the same process id. */
    public static String uniqueName() {
        int rank = launchersRank();
        return host().replaceAll("[^A-Za-z0-9.-]", "_")
                + (rank < 0 ? "" : "-rank" + rank)
                + '-'
                + ProcessHandle.current().pid()
                + '-'
                + Long.toString(ThreadLocalRandom.current().nextLong(1L << 50), Character.MAX_RADIX);
    }

    /** InetAddress would ask DNS, and would fix the network properties before the application can set them. */
    private static String host() {
        try (InputStream in = new FileInputStream("/proc/sys/kernel/hostname")) {
            return new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException notLinux) {
            Map<String, String> environment = System.getenv();
            return environment.getOrDefault("HOSTNAME", environment.getOrDefault("COMPUTERNAME", "localhost"));
        }
    }

    private static int launchersRank() {
        for (String variable : RANK_VARIABLES) {
            String value = System.getenv(variable);
            if (value != null && value.matches("\\d{1,9}")) {
                return Integer.parseInt(value);
            }
        }
        return -1;
    }

    private static String findCollector() {
        if (!hasManagement()) {
            return "unknown";
        }
        List<GarbageCollectorMXBean> beans = ManagementFactory.getGarbageCollectorMXBeans();
        String family = beans.isEmpty() ? "unknown" : beans.get(0).getName().split(" ")[0];
        return switch (family) {
            case "Copy" -> "Serial";
            case "PS" -> "Parallel";
            default -> family;
        };
    }
}
