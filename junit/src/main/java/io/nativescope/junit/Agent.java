package io.nativescope.junit;

import io.nativescope.analysis.event.PlainEvent;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The agent in this JVM: the one that is there already, or else the one that this jar carries. */
final class Agent {
    private static final String BRIDGE = "java.nativescope.Tests";
    private static final String JAR = "nativescope-agent.jar";
    private static final long MOST_MEMORY = 512L << 20;

    private static Agent loaded;
    private static IllegalStateException failure;

    private final Class<?> bridge;

    private Agent(Class<?> bridge) {
        this.bridge = bridge;
    }

    /** Throws if there is none and it cannot be loaded, since a test must not pass unchecked. */
    static synchronized Agent get() {
        if (loaded == null && failure == null) {
            String why = find().isPresent() ? "" : attach();
            loaded = find().orElse(null);
            failure = loaded != null
                    ? null
                    : new IllegalStateException(
                            "nativescope cannot load its agent: " + (why.isEmpty() ? "standard error says why" : why)
                                    + ". Start the tests' JVM with -javaagent:" + JAR + "=mode=check,record=false");
        }
        if (loaded == null) {
            throw failure;
        }
        return loaded;
    }

    private static Optional<Agent> find() {
        try {
            return Optional.of(new Agent(Class.forName(BRIDGE, true, null)))
                    .filter(agent -> (boolean) agent.call("isWatching"));
        } catch (ClassNotFoundException notThere) {
            return Optional.empty();
        }
    }

    /** Returns what went wrong, if anything did. */
    private static String attach() {
        try (InputStream agent = Agent.class.getResourceAsStream("/io/nativescope/cli/" + JAR)) {
            Path folder = Files.createTempDirectory("nativescope-junit");
            folder.toFile().deleteOnExit();
            Path jar = folder.resolve(JAR);
            jar.toFile().deleteOnExit();
            Files.copy(agent, jar);
            // Each test has sites of its own, so a suite needs more room than a service. Blocks are judged only at a
            // JVM's end.
            String options = "mode=check,record=false,malloc=false,max-memory="
                    + (Math.min(Runtime.getRuntime().maxMemory() / 8, MOST_MEMORY) >> 10) + "k,"
                    + System.getProperty("nativescope.options", "");
            ProcessBuilder attacher = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    Path.of(Agent.class
                                    .getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation()
                                    .toURI())
                            .toString(),
                    Attacher.class.getName(),
                    Long.toString(ProcessHandle.current().pid()),
                    jar.toString(),
                    options);
            attacher.environment()
                    .keySet()
                    .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
            try (InputStream said = attacher.redirectErrorStream(true).start().getInputStream()) {
                return new String(said.readAllBytes(), StandardCharsets.UTF_8).strip();
            }
        } catch (IOException | URISyntaxException e) {
            return e.toString();
        }
    }

    /** Returns what ends the test again. */
    Runnable begin(String test) {
        String thread = Thread.currentThread().getName();
        call("begin", test);
        return () -> call("end", test, thread);
    }

    /** The events of what these tests have left. Their fields may be changed. */
    List<PlainEvent> leftBy(List<String> tests) {
        List<PlainEvent> events = new ArrayList<>();
        for (Object event : (List<?>) call("leftBy", tests)) {
            Map<String, Object> fields = new HashMap<>();
            ((Map<?, ?>) event).forEach((name, value) -> fields.put((String) name, value));
            events.add(new PlainEvent((String) fields.get("@type"), 0, fields));
        }
        return events;
    }

    /** Throws if the agent meant to watch something and could not. */
    List<?> blindSpots() {
        if (call("failure") instanceof String reason) {
            throw new IllegalStateException("nativescope: " + reason);
        }
        return (List<?>) call("blindSpots");
    }

    private Object call(String name, Object... arguments) {
        try {
            return Stream.of(bridge.getMethods())
                    .filter(method -> method.getName().equals(name))
                    .findFirst()
                    .orElseThrow()
                    .invoke(null, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
