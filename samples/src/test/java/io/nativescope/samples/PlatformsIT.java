package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The agent's jar on the JVMs that scripts/build-test-jvms makes. */
class PlatformsIT extends EndToEnd {
    private static final Program PORTABLE = Program.of("platforms/Portable");
    private static final String LIBRARIES = "io/nativescope/clibrary/";

    private static void assertAllFound(Outcome outcome) {
        assertThat(outcome.child().out().lines()).contains("0 wrong values");
        assertThat(outcome.warnings())
                .as(outcome.text())
                .containsExactlyInAnyOrder(
                        "array-overrun jni.critical 600 at overrun",
                        "memory-corruption malloc 1 at stray",
                        "pin-leak jni.array-elements 600 at pin",
                        "native-memory-leak malloc 600 at block",
                        "native-memory-leak malloc 600 at text");
        assertThat(outcome.text())
                .contains("by Java_Portable_fill in libPortable.so", "in Java_Portable_lose (libPortable.so)");
    }

    @ParameterizedTest
    @CsvSource({
        "glibc-2.17, x86_64-linux-gnu.2.17",
        "musl, x86_64-linux-musl",
        "arm64, aarch64-linux-gnu.2.17",
        "arm64-musl, aarch64-linux-musl"
    })
    void jniFaultsAndLostBlocksAreFoundAtTheirLines(String platform, String target) {
        PORTABLE.crossCompile(target, folder, "libPortable.so");
        Path out = folder.resolve("out");
        Child child = recorder.start(List.of(
                Path.of("target/jvms", platform, "java").toAbsolutePath().toString(),
                "-Xmx128m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-javaagent:" + Child.AGENT + "=mode=check,settings=none,out=" + out,
                "-Djava.library.path=" + folder,
                "-cp",
                PORTABLE.classes().toString(),
                "Portable",
                "with a stray write"));

        assertThat(child.finish(Duration.ofMinutes(8)))
                .as(child.out() + child.err())
                .isZero();
        assertAllFound(Outcome.of(PORTABLE, child, out));
    }

    @Test
    void glibcWithNoSpareThreadLocalRoomChangesNoValue() {
        assertAllFound(recorder.launcher(List.of("env", "GLIBC_TUNABLES=glibc.rtld.optional_static_tls=0"))
                .run(PORTABLE, "with a stray write"));
    }

    @Test
    void theJarHasALibraryForEachPlatform() throws IOException {
        try (ZipFile jar = new ZipFile(Child.AGENT.toFile())) {
            assertThat(jar.stream()
                            .map(entry -> entry.getName())
                            .filter(name -> name.matches(LIBRARIES + ".+/.+"))
                            .map(name -> name.split("/")[3]))
                    .containsExactlyInAnyOrder(
                            "linux-x86_64-glibc",
                            "linux-x86_64-musl",
                            "linux-aarch64-glibc",
                            "linux-aarch64-musl",
                            "windows-x86_64",
                            "macos-x86_64",
                            "macos-aarch64");
        }
    }

    @Test
    void aLibraryThatTheSystemRefusesIsNamedWithTheTrueCauseAndFailsACheckUnlessItIsSwitchedOff() throws IOException {
        Path jar = Files.copy(Child.AGENT, folder.resolve(Child.AGENT.getFileName()));
        try (FileSystem inside = FileSystems.newFileSystem(jar)) {
            Files.copy(
                    inside.getPath(LIBRARIES + "linux-aarch64-glibc/libnativescope.so"),
                    inside.getPath(LIBRARIES + "linux-x86_64-glibc/libnativescope.so"),
                    StandardCopyOption.REPLACE_EXISTING);
        }
        for (String jni : List.of("true", "false")) {
            recorder.start(Program.of("misuse/Tables")
                            .command(
                                    Jdk.CURRENT,
                                    List.of("-javaagent:" + jar + "=mode=check,out=" + jni + ",jni=" + jni)))
                    .succeed();
        }

        Cli blind = Cli.run("report", folder.resolve("true"));
        assertThat(blind.status()).isEqualTo(2);
        assertThat(blind.err())
                .contains("the system refuses the C library for linux-x86_64-glibc", "set jni=false")
                .doesNotContain("noexec");
        assertThat(Cli.run("report", folder.resolve("false")).status()).isZero();
    }
}
