package io.nativescope.crash;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GoneMemoryTest {
    private static final String FILE =
            "unmapped\t8192\t100\t7\t0\nStore\tunmap\tStore.java\t-2\nStore\tclose\tStore.java\t12\n\nliba.so\tunmap\t16\n";

    @Test
    void itHasBothStacksWhateverItsLineEnds() {
        GoneMemory gone = GoneMemory.parse(FILE.replace("\n", "\r\n")).orElseThrow();

        assertThat(gone.detail()).startsWith("at offset 100 of 8").endsWith("that had been unmapped 7.0 s before");
        assertThat(gone.stack()).last().hasToString("Store.close(Store.java:12)");
        assertThat(gone.nativeStack()).isEqualTo("liba.so\tunmap\t16\n");
    }

    @Test
    void aFileThatIsCutShortHasAllOfItsJavaStackOrIsLeftOut() {
        for (int length = 0; length <= FILE.length(); length++) {
            assertThat(GoneMemory.parse(FILE.substring(0, length))
                            .map(gone -> gone.stack().size())
                            .orElse(0))
                    .isEqualTo(length > FILE.indexOf("\n\n") + 1 ? 2 : 0);
        }
    }
}
