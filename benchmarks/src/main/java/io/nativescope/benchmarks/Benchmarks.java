package io.nativescope.benchmarks;

import static io.nativescope.benchmarks.Variant.*;
import static io.nativescope.benchmarks.Workload.JDK;

import io.nativescope.samples.Child;
import io.nativescope.samples.Jdk;
import io.nativescope.samples.Library;
import io.nativescope.samples.Program;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the benchmarks that are named, or all of them, and prints Markdown. */
public final class Benchmarks {
    private static final Library ROCKS_DB = Library.fromCentral("rocksdbjni-11.8.1-linux64");

    private static final Library NETTY = Library.fromCentral(
            "newest/netty-common", "newest/netty-buffer", "newest/netty-transport", "newest/netty-resolver");

    private interface Job {
        void run() throws Exception;
    }

    private Benchmarks() {}

    public static void main(String[] args) throws Exception {
        Map<String, Job> all = new LinkedHashMap<>();
        addHooks(all);
        addServices(all);
        addBlocks(all);
        all.put("two-threads", Bounds::twoThreads);
        all.put("event-volume", Bounds::eventVolume);
        all.put("slow-leak", Bounds::slowLeak);
        all.put("soak", Bounds::soak);
        all.put("report", Reports::print);
        all.put("watch", Watching::print);
        all.put("junit", Benchmarks::junit);
        all.put("many-ranks", ManyRanks::print);
        all.put("start-up", Benchmarks::startUp);
        all.put("mpi-run", Benchmarks::mpiRun);
        all.put("idle", Benchmarks::idle);
        all.put("live-handles", Benchmarks::liveHandles);

        if (!all.keySet().containsAll(List.of(args))) {
            System.err.println("The benchmarks are " + String.join(", ", all.keySet()));
            System.exit(2);
        }
        for (String name : args.length == 0 ? all.keySet() : List.of(args)) {
            System.out.println("\n## " + name + " (" + JDK + ")\n");
            all.get(name).run();
        }
    }

    private static void addHooks(Map<String, Job> all) {
        Variant noHdf5 = Variant.floor("skip=hdf5");
        Variant noRocksDb = Variant.floor("skip=rocksdb");
        all.put(
                "create-close",
                () -> Duet.print(5, hdf5("CreateClose"), BARE, PRODUCTION, noHdf5, CHECK, NATIVEMEM_SAMPLED));
        all.put("append", () -> Duet.print(9, hdf5("Append"), BARE, PRODUCTION, noHdf5, CHECK, JFR));
        all.put("reads", () -> Duet.print(5, rocksDb("Reads"), BARE, PRODUCTION, noRocksDb, JFR));
        Variant unchecked =
                Variant.agent("nativescope, `use-after-close=off`", "mode=production,period=3s,use-after-close=off");
        all.put("checked-reads", () -> Duet.print(5, rocksDb("Reads"), unchecked, PRODUCTION));
        all.put("checked-create-close", () -> Duet.print(5, hdf5("CreateClose"), unchecked, PRODUCTION));
        all.put("iterator", () -> Duet.print(5, rocksDb("Iterate"), BARE, PRODUCTION, noRocksDb, JFR));
        all.put("options", () -> Duet.print(5, rocksDb("MakeOptions"), BARE, PRODUCTION, noRocksDb, JFR));
        all.put(
                "mpi-exchange",
                () -> Duet.print(
                        5,
                        Program.of("work/Exchange", Library.OPEN_MPI),
                        BARE,
                        PRODUCTION,
                        Variant.floor("skip=mpi"),
                        CHECK,
                        NATIVEMEM_SAMPLED));
        all.put("critical", () -> Duet.print(5, Program.of("work/EmptySection"), BARE, PRODUCTION, CHECK, CHECK_JNI));
        all.put("open-file", () -> Duet.print(5, Program.of("work/OpenFile"), BARE, PRODUCTION, JFR, CHECK));
        all.put(
                "local-references",
                () -> Duet.print(5, Program.of("work/MakeReferences"), BARE, PRODUCTION, CHECK, CHECK_JNI));
        all.put("inflater", () -> Duet.print(5, Program.of("work/Inflate"), BARE, PRODUCTION, JFR));
        all.put(
                "netty-buffer",
                () -> Duet.print(
                        5,
                        Program.of("work/PooledBuffer", NETTY),
                        BARE,
                        PRODUCTION,
                        Variant.floor("skip=netty"),
                        Variant.NETTY_PARANOID));
        all.put(
                "three-libraries",
                () -> Duet.print(
                        5,
                        Program.of("work/ThreeLibraries", Library.HDF5_1_10, ROCKS_DB),
                        BARE,
                        PRODUCTION,
                        Variant.floor("skip=hdf5,skip=rocksdb,skip=zip")));
    }

    private static void addServices(Map<String, Job> all) {
        all.put("service", () -> Duet.print(5, rocksDb("Service"), BARE, PRODUCTION, JFR));
        all.put("service-tail", Benchmarks::serviceTail);
        all.put("netty-echo", () -> Duet.print(5, Program.of("work/Echo", NETTY), JFR, PRODUCTION));
        all.put(
                "allocation",
                () -> Duet.print(5, Program.of("work/Allocate"), JFR, PRODUCTION, Variant.DETAILED_ALLOCATION));
        all.put(
                "virtual-threads",
                () -> Duet.print(5, Jdk.newest(), Program.of("jdk25/VirtualThreads"), JFR, PRODUCTION));
    }

    private static void addBlocks(Map<String, Job> all) {
        Variant peer = Variant.NO_MALLOC.and(NATIVEMEM_SAMPLED);
        all.put("malloc-loop", () -> Duet.print(5, Program.of("work/MallocLoop"), BARE, PRODUCTION, NATIVEMEM_SAMPLED));
        all.put("malloc-append", () -> Duet.print(5, hdf5("Append"), Variant.NO_MALLOC, PRODUCTION, peer));
        all.put("malloc-reads", () -> Duet.print(5, rocksDb("Reads"), Variant.NO_MALLOC, PRODUCTION, peer));
        all.put("malloc-slow-leak", Blocks::slowLeak);
        all.put("malloc-soak", Blocks::soak);
    }

    /** Sharing a core would hide the tail, so these JVMs run one after the other. */
    private static void serviceTail() {
        Table.print(
                "ns at the 99.9th percentile",
                5,
                List.of(JFR, PRODUCTION),
                variant -> Stream.of(JFR, variant)
                        .map(each -> Workload.run(rocksDb("Service").command(JDK, Duet.withHeap(each), "tail")))
                        .toList());
    }

    /** A JVM that has done nothing for two seconds. */
    private static void idle() {
        Program program = Program.of("work/Idle");
        Table.print(
                "kB resident",
                7,
                List.of(JFR, PRODUCTION),
                variant -> Stream.of(JFR, variant)
                        .map(each -> Workload.run(program.command(JDK, each.flags())))
                        .toList());
    }

    private static void startUp() {
        Program program = Program.of("work/StartUp");
        Table.print(
                "ms to `main`",
                21,
                List.of(JFR, PRODUCTION),
                variant -> Stream.of(JFR, variant)
                        .map(each -> Workload.run(
                                program.command(JDK, each.flags(), Long.toString(System.currentTimeMillis()))))
                        .toList());
        System.out.println();
        Table.print(
                "ms to exit",
                21,
                List.of(JFR, PRODUCTION),
                variant -> Stream.of(JFR, variant)
                        .map(each -> {
                            long start = System.nanoTime();
                            Workload.run(program.command(JDK, each.flags(), "0"));
                            return new double[] {(System.nanoTime() - start) / 1e6};
                        })
                        .toList());
    }

    /** The CPU time of a short two-rank job, with all its processes, and under run with its report too. */
    private static void mpiRun() {
        List<String> job = Stream.concat(
                        Program.mpirun(2).stream(),
                        Program.of("mpi/CommEachStep", Library.OPEN_MPI).command(JDK, List.of()).stream())
                .toList();
        Variant run =
                new Variant("`nativescope run`", List.of(JDK.tool("java"), "-jar", Child.CLI.toString(), "run", "--"));
        List<String> timed = List.of(
                "bash",
                "-c",
                "TIMEFORMAT='%3U %3S'; { time \"$@\" >/dev/null 2>&1; } 2>&1 | awk '{print \"result\", 1000 * ($1 + $2)}'",
                "bash");
        Table.print(
                "CPU ms",
                7,
                List.of(BARE, run),
                variant -> Stream.of(BARE, variant)
                        .map(each -> Workload.run(Stream.of(timed, each.flags(), job)
                                .flatMap(List::stream)
                                .toList()))
                        .toList());
    }

    private static void junit() {
        Library junit = Library.fromCentral("junit-6");
        List<Program> programs = List.of(
                Program.of("work/CleanTests", junit), Program.of("work/CleanTests", junit, Library.JUNIT_EXTENSION));
        for (String figure : List.of("test", "start")) {
            Table.print(
                    figure.equals("test") ? "µs for a test" : "ms before the first",
                    7,
                    List.of(BARE, new Variant("The extension", List.of())),
                    variant -> programs.stream()
                            .map(each -> Workload.run(each.command(JDK, List.of(), figure)))
                            .toList());
        }
    }

    private static void liveHandles() {
        double bytes = Workload.run(hdf5("LiveHandles").command(JDK, PRODUCTION.flags()))[0];
        System.out.printf(Locale.ROOT, "At most %.0f bytes for each live handle.%n", bytes);
    }

    private static Program hdf5(String name) {
        return Program.of("work/" + name, Library.HDF5_1_10);
    }

    private static Program rocksDb(String name) {
        return Program.of("work/" + name, ROCKS_DB);
    }
}
