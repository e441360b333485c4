package io.nativescope.gate;

import com.google.gson.Gson;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Fingerprints;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.gate.Baseline.Entry;
import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Gives the entries of a baseline with version 1 of the fingerprints their fingerprints of today.
 *
 * <p>Version 1 knew no caller, and blamed the first frame outside the watched libraries' packages. Most findings have the same
 * fingerprint in both versions. The others are paired with entries by the stacks that the baseline holds.
 */
final class FirstFingerprints {
    /** A finding in the baseline. */
    record Saved(String fingerprint, String rule, String kind, Baseline.Site site, List<Baseline.Site> stack) {}

    private record SavedReport(List<Saved> findings) {}

    /** What version 1 made a fingerprint of, except for the order of the lines that make the same calls. */
    private record Calls(String rule, String kind, List<String> calls) {}

    /** An entry or a finding, with its stack as version 1 blamed it. */
    private record Item(String fingerprint, long count, Stack stack) {
        int[] lines() {
            return Fingerprints.lines(stack).stream()
                    .mapToInt(Integer::intValue)
                    .toArray();
        }
    }

    private final Map<String, Entry> entries;
    private final Map<String, Finding> findings = new LinkedHashMap<>();

    /** The entries whose fingerprints no finding has. */
    private final Map<Calls, List<Item>> unknown = new LinkedHashMap<>();

    private FirstFingerprints(Map<String, Entry> entries, List<Finding> findings) {
        this.entries = new LinkedHashMap<>(entries);
        findings.forEach(finding -> this.findings.putIfAbsent(finding.match().name(), finding));
    }

    static List<Saved> read(String report) {
        return Baseline.all(new Gson().fromJson(report, SavedReport.class).findings())
                .toList();
    }

    /** Returns the entries by today's fingerprints. One that no finding has keeps its old one. */
    static Map<String, Entry> migrate(List<Saved> saved, Map<String, Entry> entries, List<Finding> findings) {
        FirstFingerprints migration = new FirstFingerprints(entries, findings);
        saved.forEach(migration::add);
        if (!migration.unknown.isEmpty()) {
            migration.pairAll(findings);
        }
        return migration.entries;
    }

    private void add(Saved saved) {
        String fingerprint = Baseline.normalised(saved.fingerprint());
        List<Baseline.Site> frames = Baseline.all(saved.stack())
                .filter(frame -> frame.type() != null && frame.method() != null)
                .toList();
        if (!findings.containsKey(fingerprint) && saved.site() != null && frames.contains(saved.site())) {
            Stack stack =
                    Stack.blaming(frames.stream().map(FirstFingerprints::frame).toList(), frames.indexOf(saved.site()));
            unknown.computeIfAbsent(
                            new Calls(saved.rule(), saved.kind(), Fingerprints.calls(stack)),
                            calls -> new ArrayList<>())
                    .add(new Item(fingerprint, entries.get(fingerprint).count(), stack));
        }
    }

    /** The report has no line for a native method, or for a class that was compiled without lines. */
    private static Frame frame(Baseline.Site saved) {
        return new Frame(saved.type(), saved.method(), saved.file(), Objects.requireNonNullElse(saved.line(), 0));
    }

    private void pairAll(List<Finding> all) {
        Map<Calls, List<Item>> candidates = new HashMap<>();
        for (Finding finding : all) {
            List<Frame> frames = finding.stack().frames();
            // Version 1 may have blamed any of the frames.
            for (int site = 0;
                    site < frames.size() && !entries.containsKey(finding.match().name());
                    site++) {
                Stack stack = Stack.blaming(frames, site);
                Calls calls = new Calls(finding.rule().id(), finding.kind(), Fingerprints.calls(stack));
                if (unknown.getOrDefault(calls, List.of()).stream()
                        .anyMatch(old -> mayBeSame(old.stack(), finding, stack))) {
                    candidates
                            .computeIfAbsent(calls, key -> new ArrayList<>())
                            .add(new Item(finding.match().name(), finding.count(), stack));
                    break;
                }
            }
        }
        Map<List<Item>, List<Item>> pairs = new LinkedHashMap<>();
        unknown.forEach((calls, old) -> pairs.putAll(pairByLines(old, candidates.getOrDefault(calls, List.of()))));
        List<Item> unpaired = new ArrayList<>();
        unknown.values().forEach(unpaired::addAll);
        pairs.keySet().forEach(unpaired::removeAll);
        pairs.forEach((old, now) ->
                rename(withOtherPaths(old, findings.get(now.get(0).fingerprint()), unpaired), now));
    }

    /** {@code asThen} is the finding's stack, blamed so that it has the same calls as the old one. */
    private static boolean mayBeSame(Stack old, Finding finding, Stack asThen) {
        Stack today = finding.stack();
        if (today.caller().isEmpty() && today.blamed() == asThen.blamed()) {
            // Both versions name it by these calls, so another fingerprint means another line that makes them.
            return Fingerprints.lines(old).equals(Fingerprints.lines(asThen));
        }
        // Version 1 passed over a library's packages, and never over a callback of the application's.
        List<String> library = old.frames().subList(0, old.blamed()).stream()
                .map(Frame::packageName)
                .toList();
        return IntStream.range(today.blamed(), asThen.blamed())
                .mapToObj(today.frames()::get)
                .allMatch(frame -> frame.isInPlatformPackage() || frame.isIn(library));
    }

    /** Lines move and keep their order. Where one side has more of them, those that are least like the other side's stay unpaired. */
    private static Map<List<Item>, List<Item>> pairByLines(List<Item> oldItems, List<Item> newItems) {
        if (newItems.isEmpty()) {
            return Map.of();
        }
        List<List<Item>> old = byLines(oldItems);
        List<List<Item>> now = byLines(newItems);
        List<List<Item>> longer = old.size() > now.size() ? old : now;
        List<List<Item>> shorter = longer == old ? now : old;
        Comparator<List<Item>> byDistance = Comparator.comparingLong(line ->
                shorter.stream().mapToLong(other -> distance(line, other)).min().orElseThrow());
        while (longer.size() > shorter.size()) {
            longer.remove(Collections.max(longer, byDistance));
        }
        Map<List<Item>, List<Item>> pairs = new LinkedHashMap<>();
        IntStream.range(0, old.size()).forEach(i -> pairs.put(old.get(i), now.get(i)));
        return pairs;
    }

    private static List<List<Item>> byLines(List<Item> items) {
        SortedMap<int[], List<Item>> byLines = new TreeMap<>(Arrays::compare);
        items.forEach(item -> byLines.computeIfAbsent(item.lines(), lines -> new ArrayList<>())
                .add(item));
        return new ArrayList<>(byLines.values());
    }

    /** An equal count says more than a near line does, since lines may have moved far. */
    private static long distance(List<Item> some, List<Item> others) {
        int[] lines = some.get(0).lines();
        int[] otherLines = others.get(0).lines();
        long apart = IntStream.range(0, lines.length)
                .mapToLong(i -> Math.abs((long) lines[i] - otherLines[i]))
                .sum();
        return apart + (count(some) == count(others) ? 0 : Integer.MAX_VALUE);
    }

    private static long count(List<Item> items) {
        return items.stream().mapToLong(Item::count).sum();
    }

    /** Version 1 had an entry for each path through a library from one line of the application's. Today those are one finding. */
    private List<Item> withOtherPaths(List<Item> old, Finding finding, List<Item> unpaired) {
        List<Item> all = new ArrayList<>(old);
        if (finding.stack().caller().isPresent()) {
            Stack paired = old.get(0).stack();
            String caller = Fingerprints.method(finding.stack().caller().orElseThrow());
            List<Frame> usersPart = usersPart(paired, caller);
            unpaired.stream()
                    .filter(other -> entries.containsKey(other.fingerprint()))
                    .filter(other -> finding.rule()
                                    .id()
                                    .equals(entries.get(other.fingerprint()).rule())
                            && finding.kind()
                                    .equals(entries.get(other.fingerprint()).kind())
                            && usersPart(other.stack(), caller).equals(usersPart))
                    .forEach(all::add);
        }
        return all;
    }

    private static List<Frame> usersPart(Stack stack, String caller) {
        return stack.ownedBy(frame -> Fingerprints.method(frame).equals(caller)).usersPart();
    }

    /** Findings that were one in version 1 share its entry, and so its count. */
    private void rename(List<Item> old, List<Item> now) {
        old.stream()
                .map(item -> entries.remove(item.fingerprint()))
                .filter(Objects::nonNull)
                .reduce(Entry::plus)
                .ifPresent(entry -> now.forEach(item -> entries.put(item.fingerprint(), entry)));
    }
}
