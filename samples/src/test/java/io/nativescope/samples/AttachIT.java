package io.nativescope.samples;

import static io.nativescope.samples.LeakingServer.SERVER;
import static io.nativescope.samples.LeakingServer.assertNamesOnlyTheLeak;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

class AttachIT extends EndToEnd {
    private Child attach(Child jvm, String duration) {
        String pid = Long.toString(jvm.process().pid());
        return recorder.start(
                recorder.nativescope(List.of("attach", pid, "--format", "json"), List.of("--duration", duration)));
    }

    @OnEachJdk
    void namesTheLeakAndMayBeRepeated() {
        Child server = recorder.startWithoutAgent(SERVER, "1000").await("serving");

        Child first = attach(server, "6s");
        assertThat(first.finish()).as(first.err() + server.err()).isEqualTo(1);
        assertNamesOnlyTheLeak(JsonParser.parseString(first.out()).getAsJsonObject());
        assertThat(first.out()).contains("partly-watched");

        Child second = attach(server, "4s");
        assertThat(second.finish()).as(second.err()).isEqualTo(1);
        assertThat(second.out()).contains("hdf5.dataspace").doesNotContain("handle-misuse");
        assertThat(server.process().isAlive()).isTrue();
    }

    @OnEachJdk
    void watchesAJvmThatWasGivenNoOption() throws IOException {
        Path source = Files.writeString(folder.resolve("Plain.java"), """
                public class Plain {
                    public static void main(String[] args) throws Exception {
                        System.out.println("serving");
                        System.in.read();
                    }
                }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
                .isZero();
        Child server =
                recorder.start(List.of(recorder.jdk().tool("java"), "Plain")).await("serving");

        Child attach = attach(server, "1s").succeed();

        assertThat(server.err()).doesNotContain("nativescope:");
        assertThat(attach.out()).contains("\"subject\": \"malloc\"");
    }

    @Test
    void seesTheHandlesOfALibraryThatUsesTheApi() {
        Child server = recorder.startWithoutAgent(Program.of("api/Reporter", Library.API))
                .await("serving");

        Child attach = attach(server, "6s");

        assertThat(attach.finish()).as(attach.err() + server.err()).isEqualTo(1);
        assertThat(attach.out()).contains("tickets are piling up", "Reporter.java");
        assertThat(server.err()).doesNotContain("nativescope:");
    }

    @Test
    void toAJvmThatHasTheAgentLeavesItsRecordingAlone() {
        Child server = recorder.options("period=200ms").start(SERVER, "1000").await("serving");

        Child attach = attach(server, "6s");
        assertThat(attach.finish()).as(attach.err() + server.err()).isEqualTo(1);
        assertThat(attach.out()).contains("hdf5.dataspace");
        assertThat(server.err()).contains("option 'mode' is ignored");
        server.process().destroy();
        server.finish();
        assertNamesOnlyTheLeak(recorder.report(SERVER, server).json());
    }

    @Test
    void idsThatEndUnseenAreNoLeakAndOptionsMayBeLong() {
        Child server = recorder.startWithoutAgent(Program.of("hdf5/Dereferences", Library.HDF5_1_10))
                .await("serving");
        String out = ("long".repeat(50) + '/').repeat(6);
        Child attach = recorder.start(recorder.nativescope(
                List.of("attach", Long.toString(server.process().pid())), List.of("--duration", "5s", "--out", out)));

        assertThat(attach.finish())
                .as(attach.out() + attach.err() + server.err())
                .isZero();
        assertThat(attach.out()).contains("hdf5.dataspace");
    }

    @Test
    void changesNoAddressSeesCallsBesideThemAndLeavesNoMoreOpenTheSecondTime() throws IOException {
        Program program = Program.of("harm/Addresses");
        Child bare = recorder.startWithoutAgent(program);
        Child server = recorder.startWithoutAgent(program, "stop").await("serving");

        Child first = attach(server, "13s");
        assertThat(first.finish()).as(first.out() + first.err()).isEqualTo(1);
        assertThat(first.out()).contains("native-memory-leak", "Java_Addresses_lose");
        List<String> open = openFiles(server);
        attach(server, "1s").finish();
        assertThat(openFiles(server)).isEqualTo(open);

        Files.createFile(folder.resolve("stop"));
        assertThat(server.succeed().out()).isEqualTo(bare.succeed().out());
    }

    /** What the agent reads for a moment under /proc and /sys, and a recording that is just ending, do not count. */
    private static List<String> openFiles(Child child) throws IOException {
        List<String> files = new ArrayList<>();
        for (File descriptor : new File("/proc/" + child.process().pid() + "/fd").listFiles()) {
            try {
                files.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (NoSuchFileException closedMeanwhile) {
                // It does not stay open.
            }
        }
        return files.stream()
                .filter(file -> !file.matches("/(proc|sys)/.*|.*\\.jfr.*"))
                .sorted()
                .toList();
    }

    @Test
    void toWhatIsNoJvmSaysSoAndHarmsNothing() {
        Process sleeper = recorder.start(List.of("sleep", "60")).process();

        assertThat(Cli.run("attach", sleeper.pid()).err()).contains("is not a JVM");
        assertThat(Cli.run("attach", 99_999_999).err()).contains("there is no process");
        assertThat(sleeper.isAlive()).isTrue();
    }
}
