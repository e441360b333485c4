package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.stack.Ranking;
import io.nativescope.analysis.stack.Stack;
import java.util.List;

/** Ranks stacks by the application's line in them, which is known only when all events have been read. */
final class ByLine {
    /** Past this many, a stack counts for its site alone. */
    private static final int MOST_STACKS = 20_000;

    private record Key(String prefix, Object frames) {}

    private final Ranking<Key> stacks = new Ranking<>();

    /** {@code prefix} begins the row's label. */
    void add(String prefix, long weight, Stack stack) {
        Key whole = new Key(prefix, stack.fromSite());
        boolean hasRoom = stacks.size() < MOST_STACKS || stacks.has(whole);
        stacks.add(hasRoom ? whole : new Key(prefix, Table.siteOrRecorder(stack)), weight, stack);
    }

    Ranking<String> ranking(Analysis analysis) {
        Ranking<String> lines = new Ranking<>();
        for (Ranking.Row<Key> row : stacks.rows()) {
            Stack stack = row.key().frames() instanceof List ? analysis.owned(row.stack()) : row.stack();
            lines.add(row.key().prefix() + Table.siteOrRecorder(stack), row.weight(), row.count(), stack);
        }
        return lines;
    }
}
