package io.nativescope.ledger.uses;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.ledger.sites.Site;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TrailTest {
    private record By(String user, int step) implements Use {
        @Override
        public Site site() {
            throw new AssertionError("a trail must not look a site up");
        }
    }

    private final Trail trail = new Trail(1, "lib.buffer");

    @Test
    void aLibrarysReadTakesNoBlameButItsReceiptDoes() {
        trail.giveTo(new By("Handler", 1));
        trail.touch(new By("", 2), 0);
        assertThat(trail.last()).isEqualTo(new By("Handler", 1));

        trail.giveTo(new By("", 3));
        assertThat(trail.last()).isEqualTo(new By("", 3));
    }

    @Test
    void aRetainThatItsOwnClassHasReleasedIsForgotten() {
        trail.touch(new By("Careful", 1), +1);
        trail.touch(new By("Careful", 2), -1);
        trail.giveTo(new By("Next", 3));
        trail.touch(new By("Next", 4), -1);

        assertThat(trail.last()).isEqualTo(new By("Next", 3));
    }

    /** Each handler of a pipeline looks, perhaps retains and releases again, and passes on. One loses a reference. */
    @Test
    void inRandomPipelinesTheOneFaultyHandlerIsNamed() {
        Random random = new Random(29);
        for (int round = 0; round < 5000; round++) {
            Trail buffer = new Trail(round, "lib.buffer");
            int handlers = 1 + random.nextInt(6);
            int faulty = random.nextInt(handlers);
            boolean retains = random.nextBoolean();
            for (int i = 0; i <= (retains ? handlers : faulty); i++) {
                Use handler = new By(i != faulty && random.nextInt(3) == 0 ? "" : "Handler" + i, i);
                buffer.giveTo(handler);
                buffer.touch(handler, 0);
                if (i < faulty && random.nextBoolean()) {
                    buffer.touch(handler, +1);
                    buffer.touch(handler, -1);
                }
                buffer.touch(handler, retains && i == faulty ? +1 : retains && i == handlers ? -1 : 0);
            }
            assertThat(buffer.last().user()).as("round " + round).isEqualTo("Handler" + faulty);
        }
    }
}
