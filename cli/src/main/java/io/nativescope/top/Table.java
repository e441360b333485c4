package io.nativescope.top;

import io.nativescope.analysis.stack.Ranking;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import java.util.List;

/**
 * A ranked table.
 *
 * @param id names the table for programs
 * @param unit what the values count: bytes, nanoseconds, samples or handles
 * @param secondName what the second figure of each row is
 * @param sampled whether the values are estimates
 * @param total the sum of the values, including those that are not listed
 */
public record Table(
        String id,
        String title,
        String unit,
        String secondName,
        boolean sampled,
        String note,
        long total,
        List<Row> rows) {
    /** One line, the highest value first. */
    public record Row(String label, long value, long second, Stack stack) {}

    static List<Row> rows(Ranking<?> ranking) {
        return ranking.rows().stream()
                .map(row -> new Row(row.key().toString(), row.weight(), row.count(), row.stack()))
                .toList();
    }

    /** What to call the line that a stack leads with. */
    static String site(Stack stack) {
        return stack.lead().map(Frame::toString).orElse("(no stack)");
    }

    /** The same, but the recorder's own work is gathered under one name. */
    static String siteOrRecorder(Stack stack) {
        return stack.isRecorders() ? "(nativescope and JFR)" : site(stack);
    }
}
