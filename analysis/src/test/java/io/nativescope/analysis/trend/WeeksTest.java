package io.nativescope.analysis.trend;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.terms.History;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Simulated services, for weeks at the default period. As in a real recording, only the last six hours have their snapshots,
 * and what came before is known from the agent's history.  The rates are those in the manual.
 */
class WeeksTest {
    private static final long PERIOD = 10_000;
    private static final long HOUR = 3_600_000;
    private static final long DAY = 24 * HOUR;
    private static final long MB = 1 << 20;
    private static final int TRIALS = 20;
    /** Each trial is judged this often, an hour apart, at the end of two weeks. */
    private static final int LOOKS = 24;

    /** Each gives one site's bytes at a time, with the most wrong verdicts that the manual admits to. */
    enum Service {
        LEAK_OF_50_MB_A_DAY(0, random -> time -> 20 * MB + 50 * MB * time / DAY + random.nextLong(4 * MB)),
        LEAK_UNDER_A_DAILY_LOAD(
                0, random -> time -> load(time, 100 * MB) + 50 * MB * time / DAY + random.nextLong(4 * MB)),
        LEAK_FROM_THE_TENTH_DAY(
                0, random -> time -> 200 * MB + 50 * MB * Math.max(0, time - 10 * DAY) / DAY + random.nextLong(4 * MB)),
        LEAK_UNDER_A_NIGHTLY_JOB(
                0,
                random -> time ->
                        50 * MB * time / DAY + (time % DAY < HOUR / 6 ? 2000 * MB : 0) + random.nextLong(4 * MB)),
        DAILY_LOAD(0, random -> time -> load(time, 100 * MB) + random.nextLong(4 * MB)),
        NIGHTLY_JOB(
                0,
                random -> time ->
                        20 * MB + (time % DAY < 2 * HOUR ? 300 * MB * (time % DAY) / HOUR : 0) + random.nextLong(MB)),
        CACHE_THAT_FILLED_IN_TWO_DAYS(
                0, random -> time -> 500 * MB * Math.min(time, 2 * DAY) / (2 * DAY) + random.nextLong(4 * MB)),
        BUFFER_THAT_IS_FLUSHED_EVERY_FEW_HOURS(0, random -> {
            long tooth = HOUR + random.nextLong(7 * HOUR);
            return time -> 64 * MB * (time % tooth) / tooth;
        });

        final int mostWrong;
        final Function<Random, LongUnaryOperator> maker;

        Service(int mostWrong, Function<Random, LongUnaryOperator> maker) {
            this.mostWrong = mostWrong;
            this.maker = maker;
        }
    }

    private static long load(long time, long most) {
        return Math.round(most * (1 - Math.cos(2 * Math.PI * time / DAY)) / 2);
    }

    @ParameterizedTest
    @EnumSource
    void isWrongNoMoreOftenThanTheManualSays(Service service) {
        Random random = new Random(service.ordinal());
        int named = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            named +=
                    timesNamed(service.maker.apply(random), 13 * DAY + random.nextLong(DAY), random.nextLong(1L << 40));
        }

        System.out.println(service + ": called growth in " + named + " of " + TRIALS * LOOKS);
        assertThat(service.name().startsWith("LEAK_") ? TRIALS * LOOKS - named : named)
                .isLessThanOrEqualTo(service.mostWrong);
    }

    private static int timesNamed(LongUnaryOperator bytes, long firstLook, long epoch) {
        History history = History.small();
        long remembered = 0;
        int named = 0;
        for (long now = firstLook; now < firstLook + LOOKS * HOUR; now += HOUR) {
            for (; remembered < now - 6 * HOUR; remembered += PERIOD) {
                history.add(epoch + remembered, bytes.applyAsLong(remembered));
            }
            Series recorded = new Series();
            for (long time = remembered; time <= now; time += PERIOD) {
                recorded.add(epoch + time, bytes.applyAsLong(time));
            }
            Series whole = recorded.after(History.parse(history.text(epoch + remembered), epoch + remembered));
            named += Growth.find(whole, epoch + now, 3 * MB).isPresent() ? 1 : 0;
        }
        return named;
    }
}
