package io.nativescope.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Threshold;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Every rule, in order of name. The build lists the classes under {@code io.nativescope.analysis.rules}. */
public final class Rules {
    public static final List<Rule> ALL = load();

    private Rules() {}

    public static Optional<Rule> byId(String id) {
        return ALL.stream().filter(rule -> rule.id().equals(id)).findFirst();
    }

    /** Every rule's thresholds, each once. */
    public static List<Threshold> thresholds() {
        return ALL.stream()
                .flatMap(rule -> rule.thresholds().stream())
                .distinct()
                .toList();
    }

    private static List<Rule> load() {
        try (InputStream list = Rules.class.getResourceAsStream("rules.txt")) {
            List<Rule> rules = new ArrayList<>();
            for (String name : new String(list.readAllBytes(), UTF_8).strip().split(" ")) {
                rules.add((Rule) Class.forName(Rules.class.getPackageName() + ".rules." + name)
                        .getConstructor()
                        .newInstance());
            }
            return rules.stream().sorted(Comparator.comparing(Rule::id)).toList();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("the list of rules is damaged", e);
        }
    }
}
