package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the allocator's hooks to the rule in watch.h. {@link HarmlessIT} runs them in the places that the rule is for. */
class HookRuleIT extends EndToEnd {
    private static final Path SOURCE = Path.of("recorder-agent/src/main/c").toAbsolutePath();
    private static final Pattern CALL = Pattern.compile("sourcename: \"([^\"]+)\" targetname: \"([^\"]+)\"");

    /** None of these takes a lock, allocates or asks the dynamic linker. A hook's only indirect call is of the real function. */
    private static final List<String> HARMLESS = List.of(
            ("__indirect_call __errno_location syscall sigaction pthread_getspecific pthread_self malloc_usable_size dirfd fileno_unlocked"
                            + " memcpy memset memmove memcmp strlen strcpy strrchr strncmp")
                    .split(" "));

    /** These are reached only by a free that is known to be wrong. */
    private static final Set<String> EXCEPTIONS = Set.of("java_stack_take", "os_sleep_micros");

    @Test
    void noPathFromAHookLeadsToALockTheLoaderOrTheJvm() throws IOException {
        Map<String, Set<String>> calls = callGraph();
        Deque<String> toFollow = new ArrayDeque<>();
        calls.keySet().stream()
                .filter(name -> name.matches(".*/memory/\\w+\\.c:hook_\\w+"))
                .forEach(toFollow::add);
        assertThat(toFollow).hasSizeGreaterThan(40);

        Set<String> reached = new HashSet<>();
        while (!toFollow.isEmpty()) {
            String function = toFollow.pop();
            if (!EXCEPTIONS.contains(function) && reached.add(function)) {
                toFollow.addAll(calls.getOrDefault(function, Set.of()));
            }
        }

        assertThat(reached).contains("cfi_find_rule", "mappings_remove", "loaded_at");
        // What is written in assembly language has no node, and calls nothing.
        assertThat(reached.stream().filter(name -> !calls.containsKey(name) && !name.equals("cpu_registers")))
                .isSubsetOf(HARMLESS);
        assertThat(reached.stream()
                        .filter(name -> calls.getOrDefault(name, Set.of()).contains("__indirect_call")))
                .allMatch(name -> name.matches("allocator_release|.*:(hook_\\w+|\\w+_and_(offer|release))"));
    }

    /** For each function of ours, those that it calls. */
    private Map<String, Set<String>> callGraph() throws IOException {
        List<String> gcc =
                new ArrayList<>(List.of("gcc", "-c", "-O0", "-fcallgraph-info", "-I" + SOURCE.resolve("os")));
        gcc.add("-I" + Jdk.CURRENT.home().resolve("include"));
        Stream.of("callers.c", "os/loaded.c", "os/posix.c", "os/x86_64.c")
                .forEach(file -> gcc.add(SOURCE + "/" + file));
        for (File file : SOURCE.resolve("memory").toFile().listFiles((parent, name) -> name.endsWith(".c"))) {
            gcc.add(file.getPath());
        }
        recorder.start(gcc).succeed();

        Map<String, Set<String>> calls = new HashMap<>();
        for (File graph : folder.toFile().listFiles((parent, name) -> name.endsWith(".ci"))) {
            for (String line : Files.readAllLines(graph.toPath())) {
                // A function that is only declared is drawn as an ellipse.
                if (line.startsWith("node:") && !line.contains("ellipse")) {
                    calls.putIfAbsent(line.split("\"")[1], new HashSet<>());
                }
                CALL.matcher(line)
                        .results()
                        .forEach(call -> calls.get(call.group(1)).add(call.group(2)));
            }
        }
        return calls;
    }

    @Test
    void theHooksAddOnlyAFewHundredBytesToAFibersStack() {
        Program program = Program.of("harm/OddPlaces");
        int bare = Integer.parseInt(
                recorder.startWithoutAgent(program, "measure").succeed().out().strip());

        for (String mode : List.of("production", "check")) {
            Child child =
                    recorder.options("mode=" + mode).start(program, "measure").succeed();

            assertThat(Integer.parseInt(child.out().strip()) - bare).as(mode).isBetween(1, 700);
        }
    }
}
