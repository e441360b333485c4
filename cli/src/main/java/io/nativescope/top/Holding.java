package io.nativescope.top;

import io.nativescope.analysis.jvm.Exactness;
import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.jvm.SiteHandles;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import java.util.List;

/**
 * What one Java stack and one native stack hold in one JVM.
 *
 * @param what the library that allocated, or the kind of handle
 * @param count how many blocks or handles that is
 */
public record Holding(
        Identity jvm,
        String what,
        Stack stack,
        List<NativeFrame> nativeStack,
        long bytes,
        long count,
        Exactness exactness) {
    static Holding of(SiteHandles site) {
        return new Holding(
                site.jvm(), site.kind(), site.stack(), List.of(), site.bytes(), site.live(), site.exactness());
    }

    /** As in "libz.so at Zip.pack(Zip.java:12)". */
    public String label() {
        return what + (stack.frames().isEmpty() ? ", from many places" : " at " + Table.siteOrRecorder(stack));
    }

    /** The innermost first. A thread that has none gets its native function as its site, which the native stack has too. */
    public List<Frame> javaFrames() {
        return stack.hasJavaFrames() || nativeStack.isEmpty() ? stack.frames() : List.of();
    }

    /** The same, under another Java stack. */
    public Holding at(Stack other) {
        return new Holding(jvm, what, other, nativeStack, bytes, count, exactness);
    }
}
