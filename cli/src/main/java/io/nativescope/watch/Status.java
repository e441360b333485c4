package io.nativescope.watch;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Finding;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.top.LiveHandles;
import io.nativescope.top.LiveMemory;
import io.nativescope.top.Table;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One JVM as it was last judged.
 *
 * @param isAlive whether it still writes
 * @param findings those that are not suppressed
 * @param bytes the live bytes by kind
 */
public record Status(
        RecordedJvm jvm,
        boolean isAlive,
        List<Finding> findings,
        Map<String, Long> bytes,
        List<Table.Row> sitesByBytes,
        List<Table.Row> sitesByHandles) {
    private static final int SITES = 5;

    static Status of(RecordedJvm jvm, boolean isAlive, List<Finding> findings, Analysis analysis) {
        Map<String, Long> bytes = new TreeMap<>();
        analysis.handlesBySite().stream()
                .filter(site -> site.bytes() > 0)
                .forEach(site -> bytes.merge(site.kind(), site.bytes(), Long::sum));
        analysis.blocksBySite()
                .forEach(site -> site.shares().forEach(share -> bytes.merge(site.kind(), share.bytes(), Long::sum)));
        return new Status(
                jvm,
                isAlive,
                findings,
                bytes,
                largest(LiveMemory.table(analysis)),
                largest(new LiveHandles().tables(analysis).get(0)));
    }

    private static List<Table.Row> largest(Table table) {
        return table.rows().stream().filter(row -> row.value() > 0).limit(SITES).toList();
    }
}
