package io.nativescope.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Explains why a JVM that {@code run} started may have refused the agent. The JVM's own message does not name it. */
public final class AgentBans {
    private record Ban(Pattern flag, String reason) {
        Ban(String flag, String reason) {
            this(Pattern.compile("(?<![\\w-])(" + flag + ")"), reason);
        }
    }

    private static final List<Ban> BANS = List.of(
            new Ban(
                    "-XX:(ArchiveClassesAtExit|\\+AutoCreateSharedArchive|\\+RecordDynamicDumpInfo)|-Xshare:dump",
                    "the JDK does not make a class archive under an agent; make it in a step that is not recorded"),
            new Ban(
                    "-XX:(AOTCacheOutput|AOTMode=(record|create))",
                    "the JDK does not make an AOT cache under an agent; make it in a step that is not recorded"),
            new Ban(
                    "-Xshare:on",
                    "an archive that was made without the agent does not fit a JVM that has it; use -Xshare:auto"),
            new Ban("-XX:AOTMode=on", "an AOT cache does not fit a JVM that has an agent; use -XX:AOTMode=auto"));

    private AgentBans() {}

    /** What, in a command that has failed and in its environment, may have kept a JVM from starting. */
    public static List<String> explain(List<String> command, Map<String, String> environment) {
        String flags = Stream.concat(
                        command.stream(),
                        Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "JAVA_OPTS", "MAVEN_OPTS")
                                .map(name -> environment.getOrDefault(name, "")))
                .collect(Collectors.joining(" "));
        List<String> reasons = new ArrayList<>();
        for (Ban ban : BANS) {
            Matcher found = ban.flag().matcher(flags);
            if (found.find()) {
                reasons.add("a JVM with " + found.group().strip() + " may refuse the agent: " + ban.reason());
            }
        }
        command.stream()
                .filter(AgentBans::lacksInstrumentation)
                .forEach(java ->
                        reasons.add(java + " cannot load an agent: its runtime lacks the module java.instrument;"
                                + " link it with --add-modules java.instrument,jdk.jfr,java.management"));
        return reasons;
    }

    /** For when nothing was recorded, and no cause can be seen from outside. */
    public static String hint() {
        return "if a JVM failed to start: the JDK forbids an agent without the module java.instrument, with -Xshare:on or"
                + " -XX:AOTMode=on, and while it makes a class archive or an AOT cache";
    }

    /** A runtime lists its modules in the file {@code release}, beside {@code bin}. */
    private static boolean lacksInstrumentation(String word) {
        try {
            return word.matches(".*bin[/\\\\]java(\\.exe)?")
                    && Files.readAllLines(WorkingFolder.resolve(word)
                                    .toRealPath()
                                    .getParent()
                                    .resolveSibling("release"))
                            .stream()
                            .anyMatch(line -> line.startsWith("MODULES=") && !line.contains("java.instrument"));
        } catch (IOException | InvalidPathException noRuntime) {
            return false;
        }
    }
}
