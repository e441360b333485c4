package io.nativescope.format;

import com.google.gson.Gson;
import io.nativescope.analysis.Analysis;
import io.nativescope.top.LiveMemory;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is live, as the trees from which the HTML report's script draws its flame graphs. */
public final class Flames {
    /** Smaller ones would be too thin to see, and go into one frame. */
    private static final int MOST_STACKS = 3000;

    /** A frame, with all that is live under it. */
    private static final class Node {
        private long value;
        private final Map<String, Node> children = new TreeMap<>();

        List<Object> json(String name) {
            return List.of(
                    name,
                    value,
                    children.entrySet().stream()
                            .map(child -> child.getValue().json(child.getKey()))
                            .toList());
        }
    }

    /** {@code frames} begin with the outermost. */
    private record Path(List<String> frames, long value) {}

    /** One graph. {@code json} cannot end a script element, since Gson escapes what could. */
    public record Graph(String title, String unit, String json) {}

    private Flames() {}

    static List<Graph> of(Analysis analysis) {
        Stream<Path> bytes = new LiveMemory(analysis)
                .holdings().stream().map(holding -> new Path(Profiles.names(holding), holding.bytes()));
        Stream<Path> handles = analysis.handlesBySite().stream()
                .filter(site -> !site.stack().isAllJdk() && !site.stack().isRecorders())
                .map(site -> new Path(
                        Profiles.names(new LiveMemory.Holding(site.kind(), site.stack(), List.of(), 0, 0)),
                        site.live()));
        return Stream.concat(graph("Live native memory", "bytes", bytes), graph("Live handles", "handles", handles))
                .toList();
    }

    private static Stream<Graph> graph(String title, String unit, Stream<Path> paths) {
        Map<List<String>, Long> sums =
                paths.filter(path -> path.value() > 0).collect(Collectors.toMap(Path::frames, Path::value, Long::sum));
        Node root = new Node();
        int rank = 0;
        for (Map.Entry<List<String>, Long> path : sums.entrySet().stream()
                .sorted(Map.Entry.<List<String>, Long>comparingByValue().reversed())
                .toList()) {
            Node node = root;
            root.value += path.getValue();
            for (String frame : rank++ < MOST_STACKS ? path.getKey() : List.of("[smaller sites]")) {
                node = node.children.computeIfAbsent(frame, name -> new Node());
                node.value += path.getValue();
            }
        }
        return root.value == 0
                ? Stream.empty()
                : Stream.of(new Graph(title, unit, new Gson().toJson(root.json("all"))));
    }
}
