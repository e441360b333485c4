package io.nativescope.malloc;

import io.nativescope.events.MemoryEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** One census, added up for the memory account. */
final class Totals {
    private static final int LISTED_LIBRARIES = 8;
    private static final long MUCH = 32 << 20;

    final Map<String, Long> byLibrary = new HashMap<>();
    private long collectable;

    private long fromJava;
    private long jvm;
    private long cachedBuffers;
    private long inArenas;

    void add(BlockSites.Use use, String library, Blocks blocks) {
        inArenas += blocks.inArenas;
        // Shared memory is a part of the account by itself.
        if (use == BlockSites.Use.LIBRARY && blocks.first().sort() != Sort.SHARED) {
            collectable += blocks.sums.collectable ? blocks.sums.bytes : 0;
            fromJava += blocks.first().stack() != 0 ? blocks.sums.bytes : 0;
            byLibrary.merge(library, blocks.sums.footprint, Long::sum);
        }
        jvm += use == BlockSites.Use.JVM ? blocks.sums.footprint : 0;
        cachedBuffers += use == BlockSites.Use.CACHED_BUFFER ? blocks.sums.footprint : 0;
    }

    /**
     * The bytes that a cleaner or a finalizer might free. A call may also fill an object that has one and is not on
     * its stack, so all that Java's calls hold counts, if that is enough for a finding.
     */
    long mayBeGarbage() {
        return fromJava >= MUCH ? fromJava : collectable;
    }

    /** Fills in what the hooks know. The event must already have its classes and code, and its direct buffers. */
    void addTo(MemoryEvent event, Regions regions, boolean attached) {
        event.heapResident = regions.heap();
        event.stacks = regions.stacks();
        event.direct += cachedBuffers;
        // Before the application begins, only the JVM has allocated. Before an attach, anyone may have.
        event.jvmOther = jvm
                + regions.records()
                + Math.max(0, regions.jvm() - event.nonHeap)
                + (attached ? 0 : regions.arenasAtStart());
        // What unhooked code allocates also fills the arenas, so no more is taken for kept than was seen to be freed.
        event.allocatorKept =
                Math.max(0, Math.min(regions.arenas() - regions.arenasAtStart() - inArenas, regions.freed()));

        List<Map.Entry<String, Long>> libraries = new ArrayList<>(byLibrary.entrySet());
        libraries.sort((a, b) -> Long.compare(b.getValue(), a.getValue()));
        StringJoiner lines = new StringJoiner("\n");
        for (int i = 0; i < libraries.size(); i++) {
            event.malloc += libraries.get(i).getValue();
            if (i < LISTED_LIBRARIES) {
                lines.add(libraries.get(i).getKey() + '\t' + libraries.get(i).getValue());
            }
        }
        event.mallocByLibrary = lines.toString();
    }
}
