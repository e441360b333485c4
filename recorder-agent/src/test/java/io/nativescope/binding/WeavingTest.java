package io.nativescope.binding;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.bridge.Hook;
import io.nativescope.ledger.Coverage;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Outline;
import io.nativescope.probe.Target;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;

class WeavingTest {
    private static final String PROBE = """
            library Test
            kind test.id id
            class io.nativescope.binding.WeavingTest$Awkward
            open  test.id open twoExits
            close test.id close reassigns throwing
            """;

    /** Shapes of code that weaving could get wrong. */
    public static final class Awkward implements Runnable {
        static long open(double wide, long id) {
            return id;
        }

        static synchronized long twoExits(long id) {
            try {
                if (id % 2 == 0) {
                    return id;
                }
                return -id;
            } finally {
                Thread.yield();
            }
        }

        void close(long id) {}

        static void reassigns(long id) {
            id = 0;
            assertThat(id).isZero();
        }

        static void throwing(long id) {
            throw new IllegalStateException("the program's own");
        }

        static native long open();

        @Override
        public void run() {
            close(open(0.5, 7));
            reassigns(twoExits(8));
            assertThat(twoExits(9)).isEqualTo(-9);
            try {
                throwing(open(0.5, 10));
            } catch (IllegalStateException e) {
                assertThat(e).hasMessage("the program's own");
            }
        }
    }

    @Test
    void wovenMethodsKeepTheirResultsAndExceptions() throws Exception {
        Woven woven = new Woven().probe(PROBE);

        woven.run(Awkward.class);

        assertThat(woven.totals()).containsExactly("test.id 4 1");
    }

    @Test
    void aRetransformationGivesTheSameClassAndRegistersNoHook() throws Exception {
        Woven woven = new Woven().probe(PROBE);

        // The numbers of the hooks are in the code.
        assertThat(woven.transform(Awkward.class, true)).isEqualTo(woven.transform(Awkward.class, false));
    }

    @Test
    void aNativeMethodIsNotWrappedUnlessThatCanBeHiddenAndTheReportSaysSo() throws Exception {
        Woven woven = new Woven().probe(PROBE);

        Outline outline = Outline.of(new ClassReader(woven.transform(Awkward.class, true)));

        assertThat(outline.methods())
                .filteredOn(Target::isNative)
                .extracting(Target::name)
                .containsExactly("open");
        assertThat(woven.ledger.coverage.entries().get("Test").status()).isEqualTo(Coverage.Status.PARTLY_WATCHED);
    }

    @Test
    void aClassIsLeftAloneIfItsWovenCodeWouldNotVerify() throws Exception {
        Woven woven = new Woven().probe(PROBE);
        woven.weaver.add(new Plan("Faulty", List.of(Awkward.class.getName())) {

            /** It stores an object in place of a number. */
            @Override
            public List<Advice> advise(ClassLoader loader, Target method) {
                return method.name().equals("close")
                        ? List.of(Advice.replace(new Hook() {}, new Operand.Argument(0)))
                        : List.of();
            }
        });

        woven.run(Awkward.class);

        assertThat(woven.totals()).isEmpty();
        assertThat(woven.ledger.coverage.entries().get("Test").status()).isEqualTo(Coverage.Status.FAILED);
    }
}
