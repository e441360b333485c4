package io.nativescope.terms;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FrameTest {
    @Test
    void aNativeFunctionIsNotPrintedAsAJavaMethod() {
        assertThat(new Frame("libstore.so.3", "worker", null, Frame.NATIVE)).hasToString("worker (libstore.so.3)");
        assertThat(new Frame("a.Store", "open", null, Frame.NATIVE)).hasToString("a.Store.open(Native Method)");
    }
}
