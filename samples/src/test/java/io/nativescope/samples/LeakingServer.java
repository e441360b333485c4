package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** A program that runs until it is stopped, and leaks through the same helper as its balanced opens. */
final class LeakingServer {
    static final Program SERVER = Program.of("hdf5/Server", Library.HDF5_1_10);

    private LeakingServer() {}

    static void assertNamesOnlyTheLeak(JsonObject report) {
        // The server meets an OutOfMemoryError, or crashes, only when a test tells it to.
        List<JsonObject> jvms = Outcome.objects(report, "recordings");
        boolean filledHeap = jvms.stream()
                .anyMatch(jvm -> !jvm.getAsJsonObject("memory")
                        .getAsJsonArray("outOfMemory")
                        .isEmpty());
        boolean crashed =
                jvms.stream().anyMatch(jvm -> jvm.get("ending").getAsString().equals("crash"));

        assertThat(Outcome.objects(report, "findings"))
                .filteredOn(finding ->
                        !(filledHeap && finding.get("rule").getAsString().equals("heap-growth")))
                .filteredOn(finding ->
                        !(crashed && finding.get("rule").getAsString().equals("native-crash")))
                .filteredOn(finding -> finding.get("severity").getAsString().equals("warning"))
                .singleElement()
                .satisfies(leak -> assertThat(Outcome.objects(leak, "stack"))
                        .extracting(frame -> frame.get("line").getAsInt())
                        .endsWith(lineOfTheLeak()));
    }

    private static int lineOfTheLeak() throws IOException {
        return Files.readAllLines(SERVER.source()).stream()
                        .map(String::strip)
                        .toList()
                        .indexOf("space();")
                + 1;
    }
}
