package io.nativescope.ledger.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.Opener;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FrontSlotTest {
    /** Each census moves handles out of their slots, while their threads are closing them there. */
    @Test
    void noCloseIsLostToACensus() {
        Ledger ledger = new Ledger(Mode.PRODUCTION, 16 << 20);
        Kind kind = ledger.kind("test.thing", "thing", "", KindTraits.HANDLE);
        HandleTable table = ledger.table(kind);
        Opener opener = ledger.opener(kind, "Library", "open");
        List<CompletableFuture<Void>> threads = Stream.of(1L << 20, 2L << 20)
                .map(first -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 1_000_000; i++) {
                                table.open(first + i % 7, opener, null, null, 0);
                                table.open(first + i % 7, opener, null, null, 0);
                                table.share(first + 7, opener, null, null, 0);
                                table.share(first + 7, opener, null, null, 0);
                                if (!(table.close(first + i % 7) & table.close(first + 7) & table.close(first + 7))) {
                                    throw new AssertionError("a live handle was not found in round " + i);
                                }
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();

        while (!threads.stream().allMatch(CompletableFuture::isDone)) {
            kind.census(ledger.sites());
        }

        threads.forEach(CompletableFuture::join);
        assertThat(kind.census(ledger.sites()))
                .extracting(Census::opened, Census::live)
                .containsExactly(4_000_000L, 0L);
    }

    @Test
    void anIdThatIsBehindKeepsOutOfItsSlotEvenWhenItsCounterIsFull() {
        FrontSlot slot = new FrontSlot();
        for (int i = 0; i < 20; i++) {
            slot.behind = FrontSlot.counted(slot.behind, 5, +1);
        }
        for (int i = 0; i < 19; i++) {
            slot.behind = FrontSlot.counted(slot.behind, 5, -1);
        }

        assertThat(slot.open(5, 0, null)).isFalse();
        assertThat(slot.open(6, 0, null)).isTrue();
    }
}
