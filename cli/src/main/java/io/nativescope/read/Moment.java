package io.nativescope.read;

import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.text.Times;
import io.nativescope.files.BadInput;
import io.nativescope.terms.Amounts;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneRulesException;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** A time as a user types it: on the clock, or counted from one end of the recording. */
public final class Moment {
    private static final String EXPECTED =
            "expected a time such as 14:00, 2027-03-05T14:00:30+01:00, +30s from the start or -10m from the end";
    private static final Pattern CLOCK = Pattern.compile(
            "(?i)(?<date>\\d{4}-\\d\\d-\\d\\d)?[T\\s]*(?<time>\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)?\\s*(?<zone>[a-z+-].*)?");
    private static final long HALF_A_DAY = Duration.ofHours(12).toMillis();

    private final String typed;

    /** The times that it can stand for, around a recorded span. A time of day has one on each day. */
    private final Function<Window, LongStream> readings;

    private Moment(String typed, Function<Window, LongStream> readings) {
        this.typed = typed;
        this.readings = readings;
    }

    /** A clock time that names no zone is in {@code local}. */
    public static Moment parse(String text, ZoneId local) throws BadInput {
        String typed = text.strip();
        try {
            if (typed.startsWith("+") || typed.startsWith("-")) {
                long millis = Amounts.duration(typed.substring(1).replaceFirst("\\d$", "$0s"), Duration.ZERO)
                        .toMillis();
                return new Moment(
                        typed,
                        recorded -> LongStream.of(
                                typed.startsWith("+") ? recorded.from() + millis : recorded.to() - millis));
            }
            return onTheClock(typed, local);
        } catch (ZoneRulesException e) {
            throw new BadInput("'" + text
                    + "' is no time: its zone is not known; give one such as UTC, -05:00 or America/New_York");
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new BadInput("'" + text + "' is no time: " + EXPECTED);
        }
    }

    private static Moment onTheClock(String typed, ZoneId local) {
        Matcher parts = CLOCK.matcher(typed);
        if (!parts.matches() || parts.group("date") == null && parts.group("time") == null) {
            throw new IllegalArgumentException();
        }
        String name = parts.group("zone");
        ZoneId zone = name == null ? local : ZoneId.of(name.contains("/") ? name : name.toUpperCase(Locale.ROOT));
        LocalTime time = parts.group("time") == null
                ? LocalTime.MIDNIGHT
                : LocalTime.parse(parts.group("time").replaceFirst("^\\d:", "0$0"));
        ToLongFunction<LocalDate> on =
                day -> day.atTime(time).atZone(zone).toInstant().toEpochMilli();
        if (parts.group("date") != null) {
            long millis = on.applyAsLong(LocalDate.parse(parts.group("date")));
            return new Moment(typed, recorded -> LongStream.of(millis));
        }
        LongFunction<LocalDate> day = millis -> LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone);
        return new Moment(
                typed,
                recorded -> day.apply(recorded.from())
                        .minusDays(1)
                        .datesUntil(day.apply(recorded.to()).plusDays(2))
                        .mapToLong(on));
    }

    /**
     * The window between two moments, either of which may be null. An end that lies beyond the recording is left open.
     *
     * @throws BadInput if no part of it was recorded
     */
    public static Window window(Moment from, Moment to, Window recorded) throws BadInput {
        long start = from == null ? Window.ALL.from() : from.nearest(recorded);
        long end = to == null ? Window.ALL.to() : from == null ? to.nearest(recorded) : to.after(start, recorded);
        if (start > recorded.to() || end < recorded.from()) {
            boolean isLate = start > recorded.to();
            throw new BadInput((isLate ? from : to).typed + " is " + Times.whole(isLate ? start : end)
                    + ", outside the recording, which is of " + Times.between(recorded.from(), recorded.to()));
        }
        if (start > end) {
            throw new BadInput(
                    "the window would end at " + Times.whole(end) + ", before it begins at " + Times.whole(start));
        }
        return new Window(
                start <= recorded.from() ? Window.ALL.from() : start, end >= recorded.to() ? Window.ALL.to() : end);
    }

    /** The latest reading in the recording, or else the one that is nearest to it. */
    private long nearest(Window recorded) {
        return readings.apply(recorded)
                .boxed()
                .min(Comparator.<Long>comparingLong(
                                time -> Math.max(0, Math.max(recorded.from() - time, time - recorded.to())))
                        .thenComparing(Comparator.reverseOrder()))
                .orElseThrow();
    }

    /** The next reading after a window's start. One that is long after the recording means that the two were swapped. */
    private long after(long start, Window recorded) {
        return readings.apply(recorded)
                .filter(time -> time >= start && time < recorded.to() + HALF_A_DAY)
                .min()
                .orElseGet(() -> nearest(recorded));
    }
}
