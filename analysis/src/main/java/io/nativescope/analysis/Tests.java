package io.nativescope.analysis;

import io.nativescope.analysis.text.Words;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tests in which a finding arose, each as {@code Class#method}.
 *
 * @param certain those that are known to have caused it
 * @param parallel others that were running when a thread which belongs to no test caused it
 */
public record Tests(SortedSet<String> certain, SortedSet<String> parallel) {
    private static final int SHOWN = 3;

    public static Tests none() {
        return new Tests(new TreeSet<>(), new TreeSet<>());
    }

    void add(List<String> ofOneSite) {
        (ofOneSite.size() == 1 ? certain : parallel).addAll(ofOneSite);
        parallel.removeIf(certain::contains);
    }

    void add(Tests others) {
        certain.addAll(others.certain);
        parallel.addAll(others.parallel);
        parallel.removeIf(certain::contains);
    }

    public List<String> all() {
        return Stream.concat(certain.stream(), parallel.stream()).toList();
    }

    List<String> facts() {
        return Stream.concat(
                        listed(certain).map(names -> (certain.size() == 1 ? "in the test " : "in the tests ") + names),
                        listed(parallel)
                                .map(names -> "it is uncertain in which test, as these ran in parallel: " + names))
                .toList();
    }

    private static Stream<String> listed(SortedSet<String> names) {
        String first = names.stream().limit(SHOWN).collect(Collectors.joining(", "));
        return names.isEmpty()
                ? Stream.empty()
                : Stream.of(
                        first + (names.size() > SHOWN ? " and " + Words.number(names.size() - SHOWN) + " more" : ""));
    }
}
