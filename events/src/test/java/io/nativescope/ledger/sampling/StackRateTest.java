package io.nativescope.ledger.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StackRateTest {
    @Test
    void allThatIsGrantedCanBeSpentBeforeTheRateFalls() {
        StackRate rate = new StackRate(null, interval -> false, true, new AtomicLong());
        rate.grant(40_000_000);

        IntStream.range(0, 4000).forEach(stack -> rate.spend(10_000));
        assertThat(rate.shift()).isZero();
        rate.spend(10_000);
        assertThat(rate.shift()).isOne();
    }
}
