package io.nativescope.samples;

import static io.nativescope.samples.BindingsIT.jars;
import static io.nativescope.samples.Library.fromCentral;
import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.probe.Probe;
import io.nativescope.probe.ProbeCheck;
import io.nativescope.probe.Probes;
import io.nativescope.probe.Scope.Releases;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each line of the built-in probes against the class files of the tested releases. */
class ProbeLinesIT {
    private static final Releases COPIED = System.getProperty("releases").equals("old") ? Releases.OLD : Releases.NEW;

    /** The lines for all releases must match in it, and so must those for its age. */
    record Release(String probe, Releases age, Library library) {}

    static Stream<Release> releases() {
        return Stream.of(
                new Release("arrow", COPIED, jars("arrow-memory-core")),
                new Release("brotli", COPIED, jars("brotli4j")),
                new Release("duckdb", COPIED, jars("duckdb_jdbc")),
                new Release("hdf5", Releases.OLD, Library.HDF5_1_8),
                new Release("hdf5", Releases.ALL, Library.HDF5_1_10),
                new Release("hdf5", Releases.ALL, Library.JHDF5),
                new Release("hdf5", Releases.NEW, Library.HDF5_1_14),
                new Release("javacpp", COPIED, jars("javacpp")),
                new Release("javet", Releases.NEW, fromCentral("javet-4.1.1")),
                new Release("jna", COPIED, jars("jna")),
                new Release("lmdb", COPIED, jars("lmdbjava")),
                new Release("lwjgl", COPIED, jars("lwjgl lwjgl-jemalloc lwjgl-rpmalloc lwjgl-mimalloc")),
                new Release("mockito", Releases.NEW, fromCentral("mockito-core-5.20.0")),
                new Release("mpi", Releases.NEW, Library.OPEN_MPI),
                new Release("netty", COPIED, jars("netty-buffer netty-transport")),
                new Release(
                        "netty",
                        Releases.OLD,
                        fromCentral(
                                "netty-buffer-4.1.92.Final",
                                "netty-handler-4.1.92.Final",
                                "netty-transport-4.1.92.Final",
                                "netty-tcnative-classes-2.0.61.Final")),
                new Release("onnx", COPIED, jars("onnxruntime")),
                new Release("opencv", Releases.NEW, fromCentral("opencv-4.5.1-2")),
                new Release("reactor", Releases.NEW, fromCentral("reactor-core-3.7.11")),
                new Release("rocksdb", Releases.OLD, fromCentral("rocksdbjni-6.15.5-linux64")),
                new Release("rocksdb", Releases.ALL, fromCentral("rocksdbjni-7.9.2-linux64")),
                new Release("rocksdb", Releases.NEW, fromCentral("rocksdbjni-11.8.1-linux64")),
                new Release("sqlite", Releases.OLD, fromCentral("sqlite-jdbc-3.21.0.1")),
                new Release("sqlite", Releases.NEW, fromCentral("sqlite-jdbc-3.54.1.0")),
                new Release("zip", Releases.NEW, fromCentral("spring-boot-loader-4.2.0")),
                new Release("zstd", Releases.OLD, fromCentral("zstd-jni-1.4.4-7")),
                new Release("zstd", Releases.NEW, fromCentral("zstd-jni-1.6.0-1")));
    }

    @ParameterizedTest
    @MethodSource("releases")
    void eachLineForAReleaseMatchesInIt(Release release) throws IOException {
        ProbeCheck check = new ProbeCheck(Probes.builtIn(release.probe()));
        Set<String> packages = new HashSet<>();
        for (Path jar : release.library().installedJars()) {
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    if (entry.getName().endsWith(".class")) {
                        check.add(zip.getInputStream(entry).readAllBytes());
                        packages.add(
                                packageOf(entry.getName().replace(".class", "").replace('/', '.')));
                    }
                }
            }
        }
        List<ProbeCheck.Result> due = check.results().stream()
                .filter(result -> isFor(result.statement(), release.age(), packages))
                .toList();

        assertThat(due).isNotEmpty();
        assertThat(due.stream()
                        .filter(result -> result.matches().isEmpty())
                        .map(result ->
                                release.probe() + ".probe:" + result.statement().line()))
                .isEmpty();
    }

    /** The JDK's own are tried by the agent as it starts, and Cassandra's names no method. */
    @Test
    void everyProbeHasARelease() {
        assertThat(Stream.concat(releases().map(Release::probe), Stream.of("ffm", "imageio", "nio", "cassandra")))
                .containsAll(Probes.BUILT_IN);
    }

    /** A line for another jar of the library is left to that jar. */
    private static boolean isFor(Probe.Statement line, Releases age, Set<String> packages) {
        return line.verb() != Probe.Verb.REQUIRES
                && (line.mustMatch() || line.scope().releases() == age)
                && line.classes().stream().map(ProbeLinesIT::packageOf).anyMatch(packages::contains);
    }

    private static String packageOf(String type) {
        return type.substring(0, type.lastIndexOf('.') + 1);
    }
}
