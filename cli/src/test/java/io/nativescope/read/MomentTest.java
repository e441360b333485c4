package io.nativescope.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.text.Times;
import io.nativescope.files.BadInput;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MomentTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    /** From 11:00 on one day to 14:30 on the next, in Berlin. */
    private static final Window RECORDED = new Window(millis("2027-03-04T10:00:00Z"), millis("2027-03-05T13:30:00Z"));

    private static long millis(String time) {
        return Instant.parse(time).toEpochMilli();
    }

    private static Window window(String from, String to, Window recorded) throws BadInput {
        return Moment.window(
                from == null ? null : Moment.parse(from, BERLIN),
                to == null ? null : Moment.parse(to, BERLIN),
                recorded);
    }

    @ParameterizedTest
    @CsvSource({
        "+30s, 2027-03-04T10:00:30Z",
        "+90, 2027-03-04T10:01:30Z",
        "' -10M ', 2027-03-05T13:20:00Z",
        "14:00, 2027-03-05T13:00:00Z",
        "9:05:30, 2027-03-05T08:05:30Z",
        "15:00, 2027-03-04T14:00:00Z",
        "12:00z, 2027-03-05T12:00:00Z",
        "8:00 America/New_York, 2027-03-05T13:00:00Z",
        "2027-03-05, 2027-03-04T23:00:00Z",
        "2027-03-04 14:00, 2027-03-04T13:00:00Z",
        "2027-03-04t14:00:00.250-05:00, 2027-03-04T19:00:00.250Z",
        "2027-03-04 14:00:30 UTC+02:00, 2027-03-04T12:00:30Z"
    })
    void aTimeIsReadAsPeopleTypeIt(String typed, String meant) throws BadInput {
        assertThat(window(typed, null, RECORDED)).isEqualTo(new Window(millis(meant), Long.MAX_VALUE));
    }

    @Test
    void whatAReportPrintsCanBePasted() throws BadInput {
        Random random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            long time = RECORDED.from() + 1000L * random.nextInt(1, 90_000);

            assertThat(window(Times.whole(time), null, RECORDED).from()).isEqualTo(time);
            assertThat(window(null, Instant.ofEpochMilli(time).toString(), RECORDED)
                            .to())
                    .isEqualTo(time);
        }
    }

    @Test
    void anEndIsTheNextSuchTimeAfterTheStartAndIsOpenBeyondTheRecording() throws BadInput {
        assertThat(window("23:00", "1:00", RECORDED))
                .isEqualTo(new Window(millis("2027-03-04T22:00:00Z"), millis("2027-03-05T00:00:00Z")));
        assertThat(window("14:00", "15:00", RECORDED))
                .isEqualTo(new Window(millis("2027-03-05T13:00:00Z"), Long.MAX_VALUE));
        assertThat(window("-3d", "+3d", RECORDED)).isEqualTo(Window.ALL);
    }

    @ParameterizedTest
    @CsvSource({
        "16:00, , outside the recording",
        ", 9:00, outside the recording",
        "+2h, , outside the recording",
        "14:20, 14:10, before it begins",
        "-1m, +1m, before it begins",
        "noon, , is no time",
        "25:00, , is no time",
        "14:00 Mars/Base, , its zone is not known",
        "'', , is no time",
        "30s, , is no time",
        "2027-02-30, , is no time"
    })
    void aWrongWindowIsRefused(String from, String to, String cause) {
        Window hour = new Window(millis("2027-03-05T12:30:00Z"), millis("2027-03-05T13:30:00Z"));

        assertThatThrownBy(() -> window(from, to, hour))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(cause);
    }
}
