package io.nativescope.analysis.stack;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds up weights by key, and keeps for each the stack that weighed most. Its memory follows the number of keys. */
public final class Ranking<K> {
    /** One key's sum, over {@code count} events. */
    public record Row<K>(K key, long weight, long count, Stack stack) {}

    private static final class Sum {
        long weight;
        long count;
        long heaviest = Long.MIN_VALUE;
        Stack stack;
    }

    private final Map<K, Sum> sums = new HashMap<>();

    public void add(K key, long weight, Stack stack) {
        add(key, weight, 1, stack);
    }

    /** The weight is that of {@code count} events together. */
    public void add(K key, long weight, long count, Stack stack) {
        Sum sum = sums.computeIfAbsent(key, same -> new Sum());
        sum.weight += weight;
        sum.count += count;
        // Ties go by the hash, so that the order of the events does not matter.
        if (weight > sum.heaviest
                || weight == sum.heaviest
                        && stack.frames() != sum.stack.frames()
                        && stack.hashCode() > sum.stack.hashCode()) {
            sum.heaviest = weight;
            sum.stack = stack;
        }
    }

    public int size() {
        return sums.size();
    }

    public boolean has(K key) {
        return sums.containsKey(key);
    }

    public long total() {
        return sums.values().stream().mapToLong(sum -> sum.weight).sum();
    }

    /** The heaviest first. */
    public List<Row<K>> rows() {
        return sums.entrySet().stream()
                .map(entry -> new Row<>(
                        entry.getKey(), entry.getValue().weight, entry.getValue().count, entry.getValue().stack))
                .sorted(Comparator.<Row<K>>comparingLong(row -> -row.weight())
                        .thenComparing(row -> row.key().toString()))
                .toList();
    }
}
