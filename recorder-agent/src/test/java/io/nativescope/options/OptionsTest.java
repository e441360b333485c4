package io.nativescope.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.terms.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    private final List<String> complaints = new ArrayList<>();

    @Test
    void readsOptionsAsPeopleTypeThem() {
        Options options =
                Options.parse(" Mode = CHECK, period=500 ms,max-age=2H,max-size=10MB,out=a,,b=c,", complaints::add);

        assertThat(complaints).isEmpty();
        assertThat(options.mode()).isEqualTo(Mode.CHECK);
        assertThat(options.period()).hasMillis(500);
        assertThat(options.maxAge()).hasHours(2);
        assertThat(options.maxSize()).isEqualTo(10 << 20);
        assertThat(options.outs()).containsExactly("a,b=c");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "moed=check | the options are out, mode",
                "mode=fast | production and check",
                "period=10 | such as 30s",
                "period=1ms | the least is 100ms",
                "max-size=99999999999999999999g | such as 100m",
                "label=2.1 | expected NAME:VALUE",
                "label=version: | expected NAME:VALUE",
                "out | it needs a value"
            })
    void aMistakeIsNamedAndSpoilsNoOtherOption(String option, String help) {
        Options options = Options.parse(option + ",max-age=7s", complaints::add);

        assertThat(complaints).singleElement().asString().contains(option.split("=")[0], help);
        assertThat(options.maxAge()).hasSeconds(7);
    }

    @Test
    void aLabelsValueMayHaveColonsAndTheLastOfOneNameCounts() {
        Options options = Options.parse(
                "service=store,label=version:1, label = image : app:2.1,label=version:2", complaints::add);

        assertThat(complaints).isEmpty();
        assertThat(options.service()).isEqualTo("store");
        assertThat(options.labels()).containsExactly("image:app:2.1", "version:2");
    }

    @Test
    void oldRecordingsAreCappedByDefaultOnlyInProduction() {
        assertThat(Options.parse("", complaints::add).keep()).isEqualTo(500L << 20);
        assertThat(Options.parse("mode=check", complaints::add).keep()).isEqualTo(Long.MAX_VALUE);
        assertThat(Options.parse("keep=ALL", complaints::add).keep()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void noTextMakesItThrowOrYieldNonsense() {
        Random random = new Random(7);
        String[] pieces = {"out", "period", "max-size", "mode", "=", "=", ",", "0", "17", "-", "s", "m", " ", "\0", "٣"
        };
        for (int round = 0; round < 20_000; round++) {
            String text = random.ints(random.nextInt(9), 0, pieces.length)
                    .mapToObj(i -> pieces[i])
                    .collect(Collectors.joining());
            Options options = Options.parse(text, complaint -> {});

            assertThat(options.period()).as(text).isPositive();
            assertThat(options.maxSize()).as(text).isPositive();
        }
    }
}
