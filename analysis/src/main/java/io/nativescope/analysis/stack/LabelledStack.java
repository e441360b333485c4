package io.nativescope.analysis.stack;

import java.util.List;

/** A stack, with the native frames inside it, and its part in a finding. */
public record LabelledStack(String label, Stack stack, List<NativeFrame> nativeStack) {
    public LabelledStack(String label, Stack stack) {
        this(label, stack, List.of());
    }
}
