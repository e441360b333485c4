package io.nativescope.jmc;

import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openjdk.jmc.common.IMCFrame;
import org.openjdk.jmc.common.IMCStackTrace;
import org.openjdk.jmc.common.util.MCFrame;
import org.openjdk.jmc.common.util.MCMethod;
import org.openjdk.jmc.common.util.MCStackTrace;
import org.openjdk.jmc.common.util.MethodToolkit;

/** Makes the stacks that the agent recorded as text into ones that Mission Control's views can draw. */
final class StackTraces {
    private final Map<List<Object>, IMCStackTrace> made = new HashMap<>();

    /** Null if there are no frames. The native ones lie inside the Java ones. */
    IMCStackTrace of(Stack stack, List<NativeFrame> natives) {
        return stack.frames().isEmpty() && natives.isEmpty()
                ? null
                : made.computeIfAbsent(
                        List.of(stack.frames(), natives),
                        key -> new MCStackTrace(
                                Stream.concat(
                                                natives.stream().map(StackTraces::frame),
                                                stack.frames().stream().map(StackTraces::frame))
                                        .toList(),
                                IMCStackTrace.TruncationState.NOT_TRUNCATED));
    }

    private static IMCFrame frame(Frame frame) {
        return frame(frame.type(), frame.method(), frame.line());
    }

    /** A dot in the library's name would be taken for the end of a package's. */
    private static IMCFrame frame(NativeFrame frame) {
        return frame(
                frame.library().replaceFirst("\\..*", ""),
                frame.symbol().isEmpty()
                        ? "0x" + Long.toHexString(frame.offset())
                        : frame.symbol().replaceFirst("(?<=.)\\(.*", ""),
                Frame.NATIVE);
    }

    /** No method's parameters are recorded. */
    private static IMCFrame frame(String type, String method, int line) {
        boolean isNative = line == Frame.NATIVE;
        String name = type.replaceAll("[\\[\\];/]", "_");
        return new MCFrame(
                new MCMethod(
                        MethodToolkit.typeFromBinaryJLS(name.isEmpty() ? "unknown" : name),
                        method,
                        "()V",
                        isNative ? Modifier.NATIVE : 0,
                        isNative),
                null,
                line > 0 ? line : null,
                isNative ? IMCFrame.Type.NATIVE : IMCFrame.Type.UNKNOWN);
    }
}
