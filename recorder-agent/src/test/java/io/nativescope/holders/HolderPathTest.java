package io.nativescope.holders;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HolderPathTest {
    @Test
    void itBeginsAtTheNearestStaticFieldAndLeavesOutWhatDiffersFromRunToRun() {
        String steps = """
                fLa/Shop$$Lambda$17.0x0000000800c01234;arg$1
                fLjava/util/concurrent/ConcurrentHashMap$Node;val

                fLjava/util/concurrent/ConcurrentHashMap;table
                sLa/Shop;LISTENERS
                fLjava/lang/ClassLoader;classes
                """;

        assertThat(HolderPath.of(steps).lines())
                .containsExactly("Shop.LISTENERS", "ConcurrentHashMap.table", "Shop$$Lambda.arg$1");
    }

    @Test
    void aRootWithoutANameIsNotTakenForNoRoot() {
        assertThat(List.of(HolderPath.of("\n"), HolderPath.of("n\n"), HolderPath.of("")))
                .containsExactly("the JVM", "a JNI reference", "");
    }
}
