package io.nativescope.format;

import com.google.gson.Gson;
import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.text.Words;
import io.nativescope.diff.Comparison;
import io.nativescope.diff.SiteChanges;
import io.nativescope.terms.Frame;
import io.nativescope.top.Holding;
import io.nativescope.top.Measure;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** The trees from which a page's script draws its flame graphs. A frame is named as findings print it, so that it can be searched for. */
public final class Flames {
    /** Smaller ones would be too thin to see, and go into one frame unless a finding is about them. */
    private static final int MOST_STACKS = 3000;

    /** More JVMs than this are merged, and not shown side by side. */
    private static final int MOST_APART = 8;

    /** A frame, with all that is held under it. In a comparison it is wide enough for both sides of each stack. */
    private static final class Node {
        private long width;
        private long before;
        private long after;
        private final Map<String, Node> children = new TreeMap<>();

        void add(Node stack) {
            width += Math.max(stack.before, stack.after);
            before += stack.before;
            after += stack.after;
        }

        List<Object> json(String name, boolean compares) {
            List<Object> inner = children.entrySet().stream()
                    .<Object>map(child -> child.getValue().json(child.getKey(), compares))
                    .toList();
            return compares ? List.of(name, width, inner, before, after) : List.of(name, width, inner);
        }
    }

    /**
     * One graph.
     *
     * @param json cannot end a script element, since Gson escapes what could
     * @param byLine all that is held under each frame of Java
     */
    public record Graph(String title, Measure measure, boolean compares, String json, Map<Frame, Long> byLine) {
        public String unit() {
            return measure.id();
        }
    }

    private Flames() {}

    /** The page of {@code top}. */
    public static void writePage(Analysis analysis, PrintWriter out) {
        Page.write(
                "top",
                "who holds what",
                Map.of("flames", of(analysis, Set.of()), "footer", Footer.scope(analysis.jvms(), analysis.window())),
                out);
    }

    /** The stacks through the {@code wanted} lines are there however small they are, and even if they are all the JDK's. */
    static List<Graph> of(Analysis analysis, Set<Frame> wanted) {
        Predicate<Holding> isWanted =
                holding -> holding.stack().lead().filter(wanted::contains).isPresent();
        boolean areSeveral = analysis.jvms().size() > 1;
        List<Graph> graphs = new ArrayList<>();
        for (Measure measure : Measure.values()) {
            List<Holding> holdings = measure.holdings(analysis).stream()
                    .filter(holding -> measure.of(holding) > 0)
                    .filter(holding ->
                            measure == Measure.BYTES || !holding.stack().isAllJdk() || isWanted.test(holding))
                    .toList();
            long jvms = holdings.stream().map(Holding::jvm).distinct().count();
            boolean namesJvms = jvms <= MOST_APART && areSeveral;
            Map<List<String>, Node> stacks = new HashMap<>();
            Set<List<String>> kept = new HashSet<>();
            Map<Frame, Long> byLine = new HashMap<>();
            for (Holding holding : holdings) {
                List<String> path = path(holding, namesJvms);
                stacks.computeIfAbsent(path, key -> new Node()).after += measure.of(holding);
                Set.copyOf(holding.stack().frames())
                        .forEach(frame -> byLine.merge(frame, measure.of(holding), Long::sum));
                if (isWanted.test(holding)) {
                    kept.add(path);
                }
            }
            String title =
                    measure.title(analysis.window()) + (jvms > 1 ? ", summed over " + Words.count(jvms, "JVM") : "");
            json(stacks, kept, false).ifPresent(json -> graphs.add(new Graph(title, measure, false, json, byLine)));
        }
        return graphs;
    }

    static Optional<Graph> ofChanges(SiteChanges changes, Comparison sides) {
        Measure measure = changes.measure();
        Map<List<String>, Node> stacks = new HashMap<>();
        Function<Holding, Node> node = holding -> stacks.computeIfAbsent(path(holding, false), key -> new Node());
        changes.earlier().forEach(holding -> node.apply(holding).before += measure.of(holding));
        sides.after().holdings().get(measure).forEach(holding -> node.apply(holding).after += measure.of(holding));
        stacks.values().forEach(stack -> {
            stack.before = sides.ofBefore().divide(stack.before);
            stack.after = sides.ofAfter().divide(stack.after);
        });
        stacks.values().removeIf(stack -> stack.before + stack.after == 0);
        return json(stacks, Set.of(), true)
                .map(json -> new Graph(measure.noun() + ", before and after", measure, true, json, Map.of()));
    }

    /** The outermost first. The library or the kind comes last, unless the native stack names it. */
    private static List<String> path(Holding holding, boolean namesJvm) {
        List<Object> names = new ArrayList<>();
        if (holding.nativeStack().stream().noneMatch(frame -> frame.library().equals(holding.what()))) {
            names.add('[' + holding.what() + ']');
        }
        names.addAll(holding.nativeStack());
        names.addAll(holding.javaFrames());
        if (namesJvm) {
            names.add('[' + holding.jvm().nameWithLabels() + ']');
        }
        Collections.reverse(names);
        return names.stream().map(name -> Terminal.safe(name.toString())).toList();
    }

    private static Optional<String> json(Map<List<String>, Node> stacks, Set<List<String>> kept, boolean compares) {
        Node root = new Node();
        List<List<String>> widestFirst = stacks.keySet().stream()
                .sorted(Comparator.comparingLong(path -> -Math.max(stacks.get(path).before, stacks.get(path).after)))
                .toList();
        for (int rank = 0; rank < widestFirst.size(); rank++) {
            List<String> path = widestFirst.get(rank);
            Node node = root;
            root.add(stacks.get(path));
            for (String frame : rank < MOST_STACKS || kept.contains(path) ? path : List.of("[smaller sites]")) {
                node = node.children.computeIfAbsent(frame, name -> new Node());
                node.add(stacks.get(path));
            }
        }
        return stacks.isEmpty() ? Optional.empty() : Optional.of(new Gson().toJson(root.json("[all]", compares)));
    }
}
