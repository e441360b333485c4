package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.text.Times;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which JVM something is of.
 *
 * @param name tells it from the others in a report
 * @param rank -1 outside an MPI job
 * @param title its service, or else its module, or else its main class or jar
 * @param service what the agent's option of that name says, or empty
 */
public record Identity(
        String name, long pid, String host, int rank, String title, String service, SortedMap<String, String> labels) {

    static Identity of(AgentEvents.Jvm event, long pid, int rank) {
        String title = Stream.of(
                        event.service(), event.module(), event.program().replaceFirst(".*[/\\\\]", ""))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("a JVM");
        SortedMap<String, String> labels = new TreeMap<>();
        event.labels()
                .lines()
                .map(line -> line.split(":", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> labels.put(pair[0], pair[1]));
        return new Identity("", pid, event.host(), rank, title, event.service(), labels).named(false, "");
    }

    /** Gives each JVM a name of its own, and keeps their order. In containers all may have one pid, and after a restart one host as well. */
    public static Map<Jvm, Identity> apart(List<Jvm> jvms) {
        Map<Jvm, Identity> plain = jvms.stream().collect(Collectors.toMap(jvm -> jvm, Jvm::identity));
        boolean severalHosts = plain.values().stream()
                        .map(Identity::host)
                        .filter(host -> !host.isEmpty())
                        .distinct()
                        .count()
                > 1;
        Map<Jvm, Identity> apart = new LinkedHashMap<>();
        jvms.forEach(jvm -> apart.put(jvm, plain.get(jvm)));
        Map<String, Integer> seen = new HashMap<>();
        jvms.stream()
                .collect(Collectors.groupingBy(
                        jvm -> plain.get(jvm).named(severalHosts, "").name()))
                .values()
                .forEach(namesakes -> namesakes.forEach(jvm -> {
                    String start = namesakes.size() == 1 ? "" : "from " + Times.whole(jvm.start());
                    int number =
                            seen.merge(plain.get(jvm).named(severalHosts, start).name(), 1, Integer::sum);
                    apart.put(jvm, plain.get(jvm).named(severalHosts, start + (number == 1 ? "" : " #" + number)));
                }));
        return apart;
    }

    private Identity named(boolean withHost, String more) {
        String words = rank >= 0
                ? "rank " + rank + (more.isEmpty() ? "" : " (" + more + ')')
                : title + " (pid " + pid + (withHost && !host.isEmpty() ? " on " + host : "")
                        + (more.isEmpty() ? "" : ", " + more) + ')';
        return new Identity(words, pid, host, rank, title, service, labels);
    }

    /** As in "version=2.1 zone=a". It is empty if there are none. */
    public String labelsAsText() {
        return labels.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
    }

    /** The service and the labels, as in "store version=2.1". It is empty if neither was given. */
    public String deployment() {
        return (service + ' ' + labelsAsText()).strip();
    }

    /** As in "store (pid 7) version=2.1". */
    public String nameWithLabels() {
        return (name + ' ' + labelsAsText()).strip();
    }

    /** As in "store version=2.1". */
    public String titleWithLabels() {
        return (title + ' ' + labelsAsText()).strip();
    }
}
