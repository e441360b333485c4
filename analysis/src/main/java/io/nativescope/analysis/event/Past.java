package io.nativescope.analysis.event;

import io.nativescope.terms.History.Bucket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the agent remembers of the time before a chunk. The records are named as in {@link AgentEvents}. */
public sealed interface Past {
    long time();

    /** The oldest first. */
    List<Bucket> buckets(boolean inBytes);

    /** That of a site, or of a figure of the account. */
    record History(long time, long siteId, String figure, String levels) implements Past {
        @Override
        public List<Bucket> buckets(boolean inBytes) {
            return io.nativescope.terms.History.parse(levels, time);
        }
    }

    /** What recordings of earlier releases have for a site: equal slices of time, with bytes in kilobytes. */
    record HandleHistory(long time, long siteId, Duration span, Duration slice, String ranges) implements Past {
        private static final Pattern RANGE = Pattern.compile("(\\d{1,12})-(\\d{1,12})");

        @Override
        public List<Bucket> buckets(boolean inBytes) {
            List<Bucket> buckets = new ArrayList<>();
            long at = time - span.toMillis();
            for (Matcher range = RANGE.matcher(ranges); range.find(); at += slice.toMillis()) {
                long low = Long.parseLong(range.group(1)) << (inBytes ? 10 : 0);
                long high = Long.parseLong(range.group(2)) << (inBytes ? 10 : 0);
                buckets.add(new Bucket(at, low, low, low));
                buckets.add(new Bucket(at + slice.toMillis() - 1, high, high, high));
            }
            return buckets;
        }
    }
}
