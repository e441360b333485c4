package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.EventType;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;

/** People upload recordings, so the agent's own must hold nothing from the environment or a command line. */
class SecretsIT extends EndToEnd {
    private static final Program ZIP = Program.of("libs/Zip");
    private static final Path JUDGED = Path.of("samples/src/test/judged-events.txt");

    @OnEachJdk
    void anotherAgentsOptionsAndTheJvmsFlagsAreLeftOut() throws IOException {
        Path jacoco = Library.fromCentral("org.jacoco.agent-0.8.16-runtime")
                .installedJars()
                .get(0);
        Path nativeAgent = Program.of("harm/InitWatch").classes().resolve("libInitWatch.so");
        Outcome outcome = recorder.launcher(List.of("env", "KEY=hunter2"))
                .flags("-javaagent:" + jacoco + "=sessionid=hunter2", "-agentpath:" + nativeAgent + "=hunter2")
                .flags("-XX:OnError=echo hunter2", "-Dkey=hunter2")
                .options("settings=profile")
                .run(ZIP);

        assertThat(Files.readString(outcome.files().get(0), StandardCharsets.ISO_8859_1))
                .contains("jdk.JVMInformation")
                .doesNotContain("hunter2");
    }

    @Test
    void aKeyInADatabasesUrlIsLeftOutOfEveryEvent() throws IOException {
        Outcome outcome = recorder.enabling("HandleOpen")
                .run(Program.of("libs/Sqlite", Library.fromCentral("sqlite-jdbc-3.54.1.0")), "leak");

        assertThat(outcome.text()).contains("such as file:a.db?...");
        assertThat(outcome.events("nativescope.HandleOpen"))
                .anyMatch(open -> "file:a.db?...".equals(open.getString("name")));
        assertThat(Files.readString(outcome.files().get(0), StandardCharsets.ISO_8859_1))
                .doesNotContain("hunter2");
    }

    /** When this fails on a new JDK, read the event's fields. Then list it, or switch it off in the agent's Settings. */
    @OnEachJdk
    void everyEventThatIsOnHasBeenJudged() throws IOException {
        List<String> judged = Files.readAllLines(JUDGED).stream()
                .filter(line -> !line.startsWith("#"))
                .flatMap(line -> Stream.of(line.split(" ")))
                .map(name -> "jdk." + name)
                .toList();

        for (String settings : List.of("default", "profile")) {
            assertThat(eventsThatAreOn(recorder.options("settings=" + settings).run(ZIP)))
                    .hasSizeGreaterThan(80)
                    .isSubsetOf(judged);
        }
    }

    private static Set<String> eventsThatAreOn(Outcome outcome) throws IOException {
        Set<Long> on = outcome.events("jdk.ActiveSetting").stream()
                .filter(setting -> setting.getString("name").equals("enabled")
                        && setting.getString("value").equals("true"))
                .map(setting -> setting.getLong("id"))
                .collect(Collectors.toSet());
        try (RecordingFile file = new RecordingFile(outcome.files().get(0))) {
            return file.readEventTypes().stream()
                    .filter(type -> on.contains(type.getId()) && !type.getName().startsWith("nativescope."))
                    .map(EventType::getName)
                    .collect(Collectors.toCollection(TreeSet::new));
        }
    }
}
