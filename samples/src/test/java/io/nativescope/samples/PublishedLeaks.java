package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Leaks in releases that are too large to download for every test run. scripts/test-old-releases runs this class. */
class PublishedLeaks extends EndToEnd {
    @Test
    void duckDbOnceKeptTheDatabaseOfAClosedConnection() {
        Outcome outcome = recorder.run(Program.of("bindings/DuckDb", Library.fromCentral("duckdb_jdbc-0.5.1")));

        assertThat(outcome.warnings()).contains("handle-leak duckdb.database 5 at opened");
    }
}
