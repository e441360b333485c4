package io.nativescope.malloc;

import io.nativescope.events.NativeStackEvent;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/** Writes the native stacks that blocks' events name, each once in a chunk. */
final class NativeStacks {
    private static final int MOST_OF_A_SITE = 8;

    private final Map<Long, Integer> ids = new ConcurrentHashMap<>();
    private int nextId;

    void beginChunk() {
        ids.clear();
    }

    /**
     * Returns a site's native stacks as {@code BlockSnapshotEvent} lists them. Those that hold a hundredth of it are not worth
     * their room, nor are those of the sites that are too small to list.
     */
    String of(Blocks blocks, boolean hasSite) {
        List<CensusRow> rows = new ArrayList<>(blocks.rows);
        rows.sort(Comparator.comparingLong(CensusRow::lostBytes)
                .thenComparingLong(CensusRow::bytes)
                .reversed());
        StringJoiner text = new StringJoiner(" ");
        for (int i = 0; i < Math.min(rows.size(), MOST_OF_A_SITE); i++) {
            CensusRow row = rows.get(i);
            boolean worthIt = hasSite ? i == 0 || 100 * row.bytes() >= blocks.sums.bytes : row.bytes() >= 1 << 20;
            if (worthIt && row.trace() != 0) {
                text.add(ids.computeIfAbsent(row.traceHash(), hash -> write(row)) + ":" + row.bytes() + ':'
                        + row.blocks());
            }
        }
        return text.toString();
    }

    private int write(CensusRow row) {
        NativeStackEvent event = new NativeStackEvent();
        event.stackId = nextId++;
        event.frames = text(row.trace());
        event.commit();
        return event.stackId;
    }

    /** As events carry it. It is empty for 0. */
    static String text(long trace) {
        return trace == 0 ? "" : new String(MallocHooks.nativeStack(trace), StandardCharsets.UTF_8);
    }
}
