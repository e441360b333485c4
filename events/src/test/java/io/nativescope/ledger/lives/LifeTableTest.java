package io.nativescope.ledger.lives;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Kind;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.util.HashSet;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LifeTableTest {
    private final Kind kind = new Ledger(Mode.CHECK, 1 << 20).kind("test.handle", "handle", "", KindTraits.HANDLE);

    @Test
    void aHandleMayBeForgottenButNeverLooksClosedWhileItIsOpenNorOpenWhenItIsClosed() {
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            LifeTable table = new LifeTable();
            Set<Long> open = new HashSet<>();
            int addresses = 10 << seed % 12;
            for (int step = 0; step < 20_000; step++) {
                long id = 0x7f00_0000_0000L + 16L * random.nextInt(addresses);
                Life life = table.find(id);
                assertThat(life == null || life.isOpen() == open.contains(id))
                        .as("seed %d", seed)
                        .isTrue();
                if (open.add(id)) {
                    table.open(id, kind, step);
                    assertThat(table.find(id).openOrigin()).isEqualTo(step);
                } else {
                    open.remove(id);
                    Optional.ofNullable(life).ifPresent(known -> known.close(0));
                }
            }
        }
    }

    @Test
    void aParentOutlivesAnyNumberOfShortLivesAndItsCloseEndsItsChild() {
        LifeTable table = new LifeTable();
        Life parent = table.open(8, kind, 1);
        Life child = table.open(24, kind, 2);
        child.dieWith(parent);
        for (long id = 100; id < 100 + 50L * LifeTable.CAPACITY; id++) {
            table.open(id, kind, 3).close(4);
        }
        assertThat(table.find(24).firstOver()).isNull();

        table.find(8).close(5);
        table.open(8, kind, 6);

        assertThat(table.find(24).firstOver().closeOrigin()).isEqualTo(5);
    }
}
