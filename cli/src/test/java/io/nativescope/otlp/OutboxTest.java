package io.nativescope.otlp;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.watch.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutboxTest {
    private final Outbox outbox = new Outbox();

    private static Map<List<Object>, Notice> notices(Notice.Sort sort, String... words) {
        return Stream.of(words)
                .collect(Collectors.toMap(
                        each -> List.<Object>of(each),
                        each -> new Notice(sort, Optional.empty(), Optional.empty(), each)));
    }

    private List<String> deliverAll(long now) {
        List<String> bodies = new ArrayList<>();
        for (Outbox.Batch batch = outbox.next(now); !batch.entries().isEmpty(); batch = outbox.next(now)) {
            assertThat(batch.entries()).hasSizeLessThanOrEqualTo(Outbox.BATCH);
            batch.entries().forEach(entry -> bodies.add(entry.body()));
            batch.delivered().run();
        }
        return bodies;
    }

    @Test
    void whatIsOpenIsSentUntilItArrivesAndAgainLaterAndItsEndOnce() {
        outbox.update(notices(Notice.Sort.FINDING, "leak"), 1);
        assertThat(outbox.next(1).entries()).hasSize(1);
        assertThat(deliverAll(2)).containsExactly("leak");
        assertThat(deliverAll(3)).isEmpty();
        outbox.repeatOpen();
        assertThat(deliverAll(4)).containsExactly("leak");
        assertThat(deliverAll(4 + Outbox.REPEAT_MILLIS)).containsExactly("leak");

        outbox.update(Map.of(), 5);
        assertThat(deliverAll(Long.MAX_VALUE / 2)).containsExactly("ended leak");
    }

    @Test
    void aLongOutageKeepsTheDeathTheLatestOfThePastAndAllThatIsOpen() {
        outbox.update(notices(Notice.Sort.DEATH, "died"), 0);
        for (int i = 0; i < 20_000; i++) {
            outbox.update(notices(Notice.Sort.FINDING, "lasting", "brief " + i), i);
        }

        assertThat(deliverAll(20_000))
                .hasSize(Outbox.MOST_WAITING + 2)
                .startsWith("died")
                .contains("lasting", "brief 19998", "ended brief 19998", "brief 19999");
    }

    @Test
    void aDeathIsToldOnce() {
        outbox.update(notices(Notice.Sort.DEATH, "died"), 0);
        assertThat(deliverAll(0)).containsExactly("died");
        outbox.update(notices(Notice.Sort.DEATH, "died"), 1);
        outbox.repeatOpen();
        outbox.update(Map.of(), 2);

        assertThat(deliverAll(2 * Outbox.REPEAT_MILLIS)).isEmpty();
    }
}
