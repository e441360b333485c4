package io.nativescope.ledger.sites;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.terms.Blame;
import io.nativescope.terms.KindTraits;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SitesTest {
    private final Sites sites = new Sites(1 << 20, null, false);

    private Blame blame(String kind, String... classes) {
        StackTraceElement[] stack = Stream.of(classes)
                .map(type -> new StackTraceElement(type, "call", "File.java", 1))
                .toArray(StackTraceElement[]::new);
        return sites.of(stack, sites.stackless(kind, KindTraits.HANDLE, null)).blamed;
    }

    @Test
    void packagesBearOnTheirOwnKinds() {
        sites.libraries.add(List.of("old"), List.of("old.thing"));
        sites.libraries.add(List.of("later"), List.of("later.thing"));
        sites.libraries.add(List.of(), List.of("zip.inflater"));

        assertThat(blame("later.thing", "later.A", "later.B", "App")).isEqualTo(new Blame(2, -1));
        assertThat(blame("jni.array-elements", "later.A", "later.B", "App")).isEqualTo(new Blame(2, -1));
        assertThat(blame("zip.inflater", "java.util.zip.Inflater", "old.B", "App"))
                .isEqualTo(new Blame(1, -1));
    }

    @Test
    void aStackIsKnownAgainAndTwoLinesAreToldApart() throws NoSuchFieldException {
        Field backtrace = Throwable.class.getDeclaredField("backtrace");
        backtrace.setAccessible(true);
        sites.seen.readThrough(backtrace);
        Set<Long> keys = new HashSet<>();

        for (int round = 0; round < 3; round++) {
            keys.add(keyAt(0));
            keys.add(keyAt(0));
            keys.add(keyAt(40));
            keys.add(keyAt(40));
        }

        assertThat(keys).hasSize(4).doesNotContain(0L);
    }

    /** With 40 calls between, the line that differs is in the record's second chunk. */
    private long keyAt(int depth) {
        return depth == 0 ? sites.seen.key(new Throwable(), 0) : keyAt(depth - 1);
    }
}
