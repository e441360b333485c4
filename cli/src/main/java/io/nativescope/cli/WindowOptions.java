package io.nativescope.cli;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.Window;
import io.nativescope.files.BadInput;
import io.nativescope.format.Footer;
import io.nativescope.read.Moment;
import io.nativescope.read.Recordings;
import java.time.ZoneId;
import picocli.CommandLine.Option;

/** The options that limit a command to a stretch of time. */
final class WindowOptions {
    @Option(
            names = "--from",
            paramLabel = "TIME",
            description =
                    "Leaves out what has not changed since then: a clock time such as 14:00 or 2027-03-05T14:00Z, +30s from the start, or -10m from the end.")
    private String from;

    @Option(names = "--to", paramLabel = "TIME", description = "Leaves out what came later.")
    private String to;

    WindowOptions() {}

    /** Either may be null. */
    WindowOptions(String from, String to) {
        this.from = from;
        this.to = to;
    }

    String from() {
        return from;
    }

    String to() {
        return to;
    }

    Window in(Recordings recordings) throws BadInput {
        Moment start = from == null ? null : Moment.parse(from, ZoneId.systemDefault());
        Moment end = to == null ? null : Moment.parse(to, ZoneId.systemDefault());
        if (start == null && end == null || recordings.isEmpty()) {
            return Window.ALL;
        }
        return Moment.window(
                start,
                end,
                recordings
                        .span()
                        .orElseThrow(() -> new BadInput("a window needs a recording, and there are only crash logs")));
    }

    /** A window may fall between two runs. */
    static void requireJvmIn(Analysis analysis) throws BadInput {
        if (!analysis.window().equals(Window.ALL) && analysis.accounts().isEmpty()) {
            throw new BadInput("nothing was recorded in the window, " + Footer.words(analysis.window()));
        }
    }
}
