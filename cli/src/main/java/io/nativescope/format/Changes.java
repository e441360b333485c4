package io.nativescope.format;

import io.nativescope.watch.Notice;
import io.nativescope.watch.Overview;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/** Prints a line when a finding or a blindness appears or ends, and when a JVM dies. */
public final class Changes {
    private final PrintWriter out;
    private Map<List<Object>, Notice> before = Map.of();

    public Changes(PrintWriter out) {
        this.out = out;
    }

    public void show(Overview overview) {
        Map<List<Object>, Notice> now = Notice.of(overview);
        print("died", now, before, true);
        print("ended", before, now, false);
        print("appeared", now, before, false);
        before = now;
        out.flush();
    }

    private void print(String verb, Map<List<Object>, Notice> these, Map<List<Object>, Notice> butNot, boolean deaths) {
        these.forEach((key, notice) -> {
            if (!butNot.containsKey(key) && deaths == (notice.sort() == Notice.Sort.DEATH)) {
                out.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + verb + ' '
                        + Terminal.safe(notice.words()));
            }
        });
    }
}
