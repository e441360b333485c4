package io.nativescope.top;

import static org.assertj.core.api.Assertions.assertThat;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.stack.Frames;
import io.nativescope.terms.Frame;
import java.util.List;
import org.junit.jupiter.api.Test;

class HotMethodsTest {
    private record Sample(String thread, String frame) implements Event {
        @Override
        public String type() {
            return "jdk.NativeMethodSample";
        }

        @Override
        public long time() {
            return 0;
        }

        @Override
        public long number(String field) {
            return 0;
        }

        @Override
        public long nanos(String field) {
            return 0;
        }

        @Override
        public boolean flag(String field) {
            return false;
        }

        @Override
        public String text(String field) {
            return thread;
        }

        @Override
        public List<Frame> stack() {
            return List.of(Frames.parse(frame + "(Native Method)"));
        }
    }

    @Test
    void theWatchdogsSleepIsLeftOutAndTheRecordersWorkIsOneRow() {
        HotMethods hot = new HotMethods();
        Router router = new Router();
        hot.listen(router);
        router.accept(new Sample("nativescope-watchdog", "io.nativescope.jni.JniHooks.watch"));
        router.accept(new Sample("nativescope", "io.nativescope.jni.JniHooks.count"));
        router.accept(new Sample("main", "jdk.jfr.internal.JVM.flush"));
        router.accept(new Sample("main", "App.compress"));

        assertThat(hot.tables(new Analysis()).get(1).rows())
                .extracting(row -> row.value() + " " + row.label())
                .containsExactly("2 (nativescope and JFR)", "1 App.compress");
    }
}
