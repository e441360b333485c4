package io.nativescope.samples;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A real library: its jars, and the JVM flags that find its native half. */
public record Library(String name, List<Path> jars, List<String> flags) {
    private static final Path LIB = Path.of("samples/target/lib").toAbsolutePath();

    static final Path HDF5_1_14_FOLDER = LIB.resolve("hdf5");

    public static final Library HDF5_1_10 =
            new Library("HDF5 1.10", debian("jarhdf5", "slf4j-api", "slf4j-nop"), List.of());
    public static final Library HDF5_1_14 = new Library(
            "HDF5 1.14",
            central("hdf5", "slf4j-api", "slf4j-nop"),
            List.of("-Dhdf.hdf5lib.H5.hdf5lib=" + HDF5_1_14_FOLDER.resolve("libhdf5_java.so")));
    public static final Library HDF5_1_8 = new Library(
            "HDF5 1.8", central("hdf5-java-bindings-1.1.0-hdf5_2.11.0", "slf4j-api", "slf4j-nop"), List.of());
    public static final Library JHDF5 =
            new Library("JHDF5", debian("sis-jhdf5", "sis-base", "commons-io", "commons-lang3"), List.of());

    public static final Library OPEN_MPI =
            new Library("Open MPI", List.of(Path.of("target/mpi/mpi.jar").toAbsolutePath()), List.of());
    public static final Library MPJ_EXPRESS = new Library(
            "MPJ Express",
            Stream.concat(debian("mpj", "log4j-1.2").stream(), Stream.of(Path.of("/usr/share/mpj/lib/smpdev-0.44.jar")))
                    .toList(),
            List.of());

    /** nativescope's own API, as a library would depend on it. */
    public static final Library API = new Library(
            "API", List.of(Path.of("events/target/nativescope-events.jar").toAbsolutePath()), List.of());

    public static final Library JUNIT_EXTENSION = new Library(
            "extension", List.of(Path.of("junit/target/nativescope-junit.jar").toAbsolutePath()), List.of());

    /** Jars that the samples module has copied from Maven Central. */
    public static Library fromCentral(String... jars) {
        return new Library(jars[0], central(jars), List.of());
    }

    /** Fails if a jar is missing: a test that cannot run must not pass. */
    public List<Path> installedJars() {
        for (Path jar : jars) {
            if (!Files.exists(jar)) {
                throw new IllegalStateException(jar + " is missing; scripts/test installs it");
            }
        }
        return jars;
    }

    private static List<Path> debian(String... names) {
        return Stream.of(names)
                .map(name -> Path.of("/usr/share/java", name + ".jar"))
                .toList();
    }

    private static List<Path> central(String... names) {
        return Stream.of(names).map(name -> LIB.resolve(name + ".jar")).toList();
    }

    @Override
    public String toString() {
        return name;
    }
}
