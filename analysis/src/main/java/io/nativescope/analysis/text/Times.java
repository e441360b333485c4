package io.nativescope.analysis.text;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Clock times as reports write them: in this machine's zone, which they name, and in a form that {@code --from} reads. */
public final class Times {
    private static final DateTimeFormatter WHOLE = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
    private static final DateTimeFormatter OF_DAY = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);

    private Times() {}

    public static ZonedDateTime local(long millis) {
        return Instant.ofEpochMilli(millis).atZone(ZoneId.systemDefault());
    }

    /** As in "2027-03-05 14:00:30 UTC+01:00". */
    public static String whole(long millis) {
        ZonedDateTime time = local(millis);
        return WHOLE.format(time) + ' ' + zone(time);
    }

    public static String whole(Instant time) {
        return whole(time.toEpochMilli());
    }

    /** As in "2027-03-05 14:00:30 to 14:05:00 UTC". */
    public static String between(long from, long to) {
        ZonedDateTime first = local(from);
        ZonedDateTime last = local(to);
        return first.toLocalDate().equals(last.toLocalDate())
                        && first.getOffset().equals(last.getOffset())
                ? WHOLE.format(first) + " to " + OF_DAY.format(last) + ' ' + zone(last)
                : whole(from) + " to " + whole(to);
    }

    public static String between(Instant from, Instant to) {
        return between(from.toEpochMilli(), to.toEpochMilli());
    }

    /** An abbreviation such as CST or IST would stand for several zones. */
    private static String zone(ZonedDateTime time) {
        return ZoneId.ofOffset("UTC", time.getOffset()).getId();
    }
}
