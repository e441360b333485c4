package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every JVM under {@code run} must start and be recorded, whatever its folder, locale and user. */
class RunPlacesIT extends EndToEnd {
    private static final String PROGRAM = """
            public class One {
                public static void main(String[] args) {
                    System.out.println(java.time.ZoneId.of("Europe/Paris"));
                    new java.util.zip.Inflater();
                }
            }""";

    @BeforeEach
    void compile() throws IOException {
        Files.setAttribute(folder, "unix:mode", 0755);
        Path source = Files.writeString(folder.resolve("One.java"), PROGRAM);
        assertThat(javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
                .isZero();
    }

    /** The shell spells the odd names, so that this JVM's own locale does not matter. */
    private Child shell(String script) {
        String java = recorder.jdk().tool("java");
        return recorder.start(
                List.of("bash", "-c", script),
                Map.of(
                        "LC_ALL",
                        "C.UTF-8",
                        "RUN",
                        java + " -jar " + Child.CLI + " run",
                        "ONE",
                        java + " -cp " + folder + " One"));
    }

    private void assertFindsTheLeak(String script) {
        Child child = shell(script);
        assertThat(child.finish()).as(child.err()).isEqualTo(1);
        assertThat(child.out()).startsWith("Europe/Paris\n").contains("1 Inflater was never closed");
        assertThat(child.err().lines()).allMatch(line -> line.startsWith("Picked up JAVA_TOOL_OPTIONS"));
    }

    @OnEachJdk
    void afterTheCommandHasDeletedTheFolder() {
        assertFindsTheLeak("$RUN --out target/x -- sh -c 'rm -r target; $ONE'");
    }

    @OnEachJdk
    void withAnEmojiInTheFolder() {
        assertFindsTheLeak("$RUN --out $'\\xF0\\x9F\\x98\\x80' -- $ONE; s=$?; [ -s */*.jfr ] && exit $s || exit 9");
    }

    @OnEachJdk
    void inAFolderThatTheLocaleCannotSpell() {
        String enter = "mkdir -p $'caf\\xC3\\xA9'; cd caf*; ";
        assertFindsTheLeak(enter + "$RUN -- env LC_ALL=C $ONE");
        assertFindsTheLeak(enter + "LC_ALL=C $RUN -- $ONE");

        assertThat(shell("ls caf*/nativescope-out/*.jfr; ls -d caf*")
                        .succeed()
                        .out()
                        .lines())
                .hasSize(3);
    }

    /** In a user namespace of its own, a process has no rights over files but their owner's. */
    @Test
    void asAUserWhoCannotReadTheFolder() {
        assertFindsTheLeak("umask 077; $RUN --out private/out -- sh -c"
                + " 'chmod 0 private; unshare --user $ONE; chmod 700 private'");
        assertThat(shell("stat -c %a /tmp/nativescope-$(id -un){,/*/nativescope-agent.jar}")
                        .succeed()
                        .out()
                        .lines())
                .containsOnly("711", "644");
    }

    @Test
    void explainsAJvmThatTheJdkForbidsAnAgent() {
        Child archive = shell("$RUN -- ${ONE/ / -XX:ArchiveClassesAtExit=app.jsa }");
        assertThat(archive.finish()).isNotZero();
        assertThat(archive.err())
                .contains("-XX:ArchiveClassesAtExit may refuse the agent", "a step that is not recorded");

        Child hidden = shell("echo ${ONE/ / -XX:ArchiveClassesAtExit=app.jsa } >start; $RUN -- sh start");
        assertThat(hidden.finish()).isNotZero();
        assertThat(hidden.err()).contains("nothing was recorded", "the module java.instrument");
    }
}
