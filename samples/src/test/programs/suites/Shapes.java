import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.nativescope.junit.MisusesOnPurpose;
import io.nativescope.junit.NoNativeLeaks;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each shape of test, correct and leaking. Only those named for a leak have one, and those that forget one. */
public class Shapes {
    static void leakIf(boolean leaks) {
        Deflater deflater = new Deflater();
        if (!leaks) {
            deflater.end();
        }
    }

    static Deflater openOnAWorker() {
        return CompletableFuture.supplyAsync(() -> new Deflater(), work -> new Thread(work).start())
                .join();
    }

    @NoNativeLeaks
    static class Kinds {
        final Inflater own = new Inflater();

        @AfterEach
        void closeOwn() {
            own.end();
        }

        @ParameterizedTest
        @ValueSource(booleans = {false, true, false})
        void leaksForOneArgument(boolean leaks) {
            leakIf(leaks);
        }

        @TestFactory
        Stream<DynamicTest> sharesAHandleBetweenSteps() {
            Deflater[] shared = new Deflater[1];
            return Stream.of(
                    dynamicTest("opens", () -> shared[0] = new Deflater()),
                    dynamicTest("closes", () -> shared[0].end()));
        }

        @TestFactory
        Stream<DynamicTest> leaksInAStepAndInItsStream() {
            return Stream.of(true, false).map(leaks -> {
                if (leaks) {
                    new Inflater().reset();
                }
                return dynamicTest("step", () -> leakIf(leaks));
            });
        }

        @Test
        @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
        void leaksOnTheTimeoutsThread() {
            leakIf(true);
        }

        @Test
        @Disabled("so its instance's field is never closed")
        void isDisabled() {
            leakIf(true);
        }

        @Test
        void isAborted() {
            Deflater deflater = new Deflater();
            Assumptions.assumeTrue(deflater.finished());
            deflater.end();
        }

        @Test
        void failsByItself() {
            leakIf(true);
            throw new IllegalStateException("its own failure");
        }
    }

    @NoNativeLeaks
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    static class Outer {
        final Inflater early = new Inflater();
        Deflater fromATest;
        Deflater fromASetUp;

        @AfterAll
        void closeAll() {
            early.end();
            fromATest.end();
            fromASetUp.end();
        }

        @Nested
        class Inner {
            @Test
            void leavesItToTheOuterClass() {
                fromATest = new Deflater();
            }

            @Test
            void leaksInside() {
                leakIf(true);
            }
        }

        @Nested
        @TestInstance(TestInstance.Lifecycle.PER_CLASS)
        class WithSetUp {
            @BeforeAll
            void leaveItToTheOuterClass() {
                fromASetUp = new Deflater();
            }

            @Test
            void tidy() {
                leakIf(false);
            }
        }
    }

    @NoNativeLeaks
    static class LeaksAField {
        final Inflater own = new Inflater();

        @Test
        void uses() {
            own.reset();
        }
    }

    /** Both repetitions have a handle open when the first of them is judged. */
    @NoNativeLeaks
    static class Together {
        static final CyclicBarrier BOTH = new CyclicBarrier(2);

        @RepeatedTest(2)
        @Execution(ExecutionMode.CONCURRENT)
        void leaksInOneRepetition(RepetitionInfo info) throws Exception {
            Deflater deflater = new Deflater();
            BOTH.await();
            if (info.getCurrentRepetition() == 1) {
                deflater.end();
            }
        }
    }

    @NoNativeLeaks
    static class LeaksOnAWorker {
        static final CyclicBarrier BOTH = new CyclicBarrier(2);

        @RepeatedTest(2)
        @Execution(ExecutionMode.CONCURRENT)
        void opens(RepetitionInfo info) throws Exception {
            BOTH.await();
            Deflater deflater = openOnAWorker();
            BOTH.await();
            if (info.getCurrentRepetition() == 1) {
                deflater.end();
            }
        }
    }

    @NoNativeLeaks
    @Execution(ExecutionMode.CONCURRENT)
    static class BesideAMark {
        static final CyclicBarrier BOTH = new CyclicBarrier(2);

        @Test
        @MisusesOnPurpose("handle-leak")
        void forgetsOneOnAWorker() throws Exception {
            BOTH.await();
            openOnAWorker();
            BOTH.await();
        }

        @Test
        void tidy() throws Exception {
            BOTH.await();
            BOTH.await();
        }
    }

    static final CyclicBarrier NEIGHBOURS = new CyclicBarrier(2);

    @NoNativeLeaks
    @Execution(ExecutionMode.CONCURRENT)
    static class Checked {
        @Test
        void runsBesideALeak() throws Exception {
            NEIGHBOURS.await();
            NEIGHBOURS.await();
        }
    }

    @Execution(ExecutionMode.CONCURRENT)
    static class Unchecked {
        @Test
        void forgetsOneOnAWorker() throws Exception {
            NEIGHBOURS.await();
            openOnAWorker();
            NEIGHBOURS.await();
        }
    }

    public static void main(String[] args) {
        Launch.run(Map.of(), "Shapes$Kinds", "Shapes$Outer", "Shapes$LeaksAField");
        Map<String, String> parallel = Map.of(
                "junit.jupiter.execution.parallel.enabled", "true",
                "junit.jupiter.execution.parallel.config.strategy", "fixed",
                "junit.jupiter.execution.parallel.config.fixed.parallelism", "4");
        Launch.run(parallel, "Shapes$Together", "Shapes$LeaksOnAWorker");
        Launch.run(parallel, "Shapes$Checked", "Shapes$Unchecked");
        Launch.run(parallel, "Shapes$BesideAMark");
    }
}
