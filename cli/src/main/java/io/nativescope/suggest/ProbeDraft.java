package io.nativescope.suggest;

import io.nativescope.probe.Outline;
import io.nativescope.probe.Probe;
import io.nativescope.probe.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Pairs the native methods that seem to create something with those that seem to free it, and writes them as a probe. */
public final class ProbeDraft {
    /** The ways to tell that two methods are a pair, the surest first. */
    private enum Evidence {
        FIELD(
                "the result is kept in a field that is later passed to the close",
                (open, close) -> !Collections.disjoint(open.storedIn, close.handleFields())),
        NAME(
                "their names are alike, which may be chance",
                (open, close) -> open.method.type().equals(close.method.type())
                        && open.subject().equals(close.subject())),
        CLASS(
                "nothing else in their class looks like a close, which may be chance",
                (open, close) -> open.method.type().equals(close.method.type()));

        private final String words;
        private final BiPredicate<Native, Native> test;

        Evidence(String words, BiPredicate<Native, Native> test) {
            this.words = words;
            this.test = test;
        }
    }

    private record Pairing(Evidence evidence, List<Native> closes) {}

    private final Map<String, Native> natives = new TreeMap<>();
    private final List<byte[]> classFiles = new ArrayList<>();

    /** Adds a class file. It throws an unchecked exception if the bytes are none. */
    public void add(byte[] classFile) {
        for (Target method : Outline.of(new ClassReader(classFile)).methods()) {
            if (method.isNative()) {
                natives.putIfAbsent(
                        Flows.key(method.type().replace('.', '/'), method.name(), method.descriptor()),
                        new Native(method));
            }
        }
        classFiles.add(classFile);
    }

    public boolean hasNatives() {
        return !natives.isEmpty();
    }

    /** {@code library} is the library's name. */
    public List<String> lines(String library) {
        followCallers();
        List<Native> closes = natives.values().stream().filter(Native::mayClose).toList();
        Map<List<Native>, Map<Native, Evidence>> kinds = new LinkedHashMap<>();
        List<Native> unpaired = new ArrayList<>();
        natives.values().stream()
                .filter(Native::mayOpen)
                .forEach(open -> pair(open, closes)
                        .ifPresentOrElse(
                                pairing -> kinds.computeIfAbsent(pairing.closes(), key -> new LinkedHashMap<>())
                                        .put(open, pairing.evidence()),
                                () -> unpaired.add(open)));
        closes.stream()
                .filter(close -> kinds.keySet().stream().noneMatch(paired -> paired.contains(close)))
                .forEach(unpaired::add);

        List<String> lines = new ArrayList<>(List.of(
                "# A draft, made from names and from where Java keeps values. It cannot know who owns what.",
                "# Run a correct program with it first. Each warning there is a missing close or pass line.",
                "",
                "library  " + library));
        commonPackage().ifPresent(name -> lines.add("packages " + name));
        Set<String> names = new HashSet<>();
        String prefix = Native.dashed(library).replaceFirst("-.*", "").replaceFirst("^$", "lib") + '.';
        kinds.forEach((closing, opens) -> addKind(lines, unique(prefix + noun(closing.get(0)), names), opens, closing));
        if (kinds.isEmpty()) {
            lines.addAll(List.of(
                    "", "# No pair was found, so this is not yet a probe. Add lines kind, class, open and close."));
        }
        if (!unpaired.isEmpty()) {
            lines.addAll(List.of("", "# These may open or close something, and no partner was found:"));
            unpaired.forEach(
                    method -> lines.add("#   " + method.method.type() + '.' + Probe.Statement.overload(method.method)));
        }
        return lines;
    }

    private void followCallers() {
        Flows flows = new Flows(natives);
        for (byte[] classFile : classFiles) {
            ClassNode type = new ClassNode();
            new ClassReader(classFile).accept(type, ClassReader.SKIP_DEBUG);
            for (MethodNode method : type.methods) {
                try {
                    flows.follow(type, method);
                } catch (AnalyzerException invalidCode) {
                    // The JVM would not run it either, so it keeps no handle.
                }
            }
        }
    }

    private static Optional<Pairing> pair(Native open, List<Native> closes) {
        return Stream.of(Evidence.values())
                .map(evidence -> new Pairing(
                        evidence,
                        closes.stream()
                                .filter(close -> evidence.test.test(open, close))
                                .toList()))
                .filter(pairing -> pairing.evidence() == Evidence.CLASS
                        ? pairing.closes().size() == 1
                        : !pairing.closes().isEmpty())
                .findFirst()
                .map(pairing -> new Pairing(pairing.evidence(), surest(pairing.closes())));
    }

    private static List<Native> surest(List<Native> closes) {
        int least = closes.stream().mapToInt(Native::doubtOfClosing).min().orElseThrow();
        return closes.stream().filter(close -> close.doubtOfClosing() == least).toList();
    }

    private static void addKind(List<String> lines, String kind, Map<Native, Evidence> opens, List<Native> closes) {
        lines.addAll(List.of(
                "",
                "kind  " + kind + "  " + kind.substring(kind.indexOf('.') + 1).replace('-', ' ')));
        String type = "";
        for (Native method :
                Stream.concat(opens.keySet().stream(), closes.stream()).toList()) {
            if (!method.method.type().equals(type)) {
                type = method.method.type();
                lines.add("class " + type);
            }
            String call = kind + "  " + Probe.Statement.overload(method.method);
            lines.add(
                    opens.containsKey(method)
                            ? "open  " + call + "  # " + opens.get(method).words
                            : "close " + call
                                    + (method.handleArgument() == 0 ? "" : "  handle=arg" + method.handleArgument()));
        }
    }

    private static String noun(Native close) {
        return close.subject().isEmpty() ? Native.dashed(close.simpleClassName()) : close.subject();
    }

    private static String unique(String name, Set<String> taken) {
        String unique = name;
        for (int number = 2; !taken.add(unique); number++) {
            unique = name + number;
        }
        return unique;
    }

    private Optional<String> commonPackage() {
        return natives.values().stream()
                .map(each -> List.of(each.method.type().split("\\.")))
                .map(parts -> parts.subList(0, parts.size() - 1))
                .reduce((some, other) -> some.subList(0, (int) IntStream.range(0, Math.min(some.size(), other.size()))
                        .takeWhile(i -> some.get(i).equals(other.get(i)))
                        .count()))
                .filter(parts -> parts.size() > 1)
                .map(parts -> String.join(".", parts));
    }
}
