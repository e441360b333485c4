package io.nativescope.analysis.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NativeFrameTest {
    private static final String STACK =
            "liba.so\tinner\t16\tab12\t/opt/liba.so\nliba.so\t\t32\nlibb.so\touter\t48\nliba.so\tlast\t64\n";

    @Test
    void aLibrarysFileServesItsFramesUntilAnotherLibraryComes() {
        assertThat(NativeFrame.parse(STACK))
                .extracting(NativeFrame::code)
                .containsExactly(
                        Optional.of(new NativeFrame.Code("/opt/liba.so", "ab12", 15)),
                        Optional.of(new NativeFrame.Code("/opt/liba.so", "ab12", 31)),
                        Optional.empty(),
                        Optional.empty());
    }

    @Test
    void onlyTheFrameThatASignalInterruptedHasItsOwnInstruction() {
        assertThat(NativeFrame.parse(STACK, true).subList(0, 2))
                .extracting(frame -> frame.code().orElseThrow().address())
                .containsExactly(16L, 31L);
    }

    @Test
    void rustsOlderNamesLoseTheirHashAndTheirEscapes() {
        String name = "_$LT$store..Page$u20$as$u20$core..Drop$GT$::drop::h0123456789abcdef";

        assertThat(NativeFrame.parse("liba.so\t" + name + "\t1").get(0).symbol())
                .isEqualTo("<store::Page as core::Drop>::drop");
    }

    @Test
    void anyTextGivesAtMostAFrameForEachLine() {
        List<String> pieces = List.of(
                "\t", "\t", "\n", "7", "a.so", "$LT$", "$u5c$", "$ZZ$", "$", "::h0123456789abcdef", "9".repeat(19));
        Random random = new Random(1);
        long frames = 0;
        for (int round = 0; round < 50_000; round++) {
            String text = String.join(
                    "",
                    random.ints(random.nextInt(9), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .toList());
            List<NativeFrame> parsed = NativeFrame.parse(text);
            assertThat(parsed).as(text).hasSizeLessThanOrEqualTo((int)
                    text.lines().count());
            frames += parsed.size();
        }
        assertThat(frames).isPositive();
    }
}
