package io.nativescope.ledger.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SamplerTest {
    @Test
    void allThatIsGrantedCanBeSpentBeforeTheRateFalls() {
        Sampler sampler = new Sampler(null, true, new AtomicLong());
        sampler.grant(40_000_000);

        IntStream.range(0, 4000).forEach(stack -> sampler.spend(10_000));
        assertThat(sampler.shift()).isZero();
        sampler.spend(10_000);
        assertThat(sampler.shift()).isOne();
    }
}
