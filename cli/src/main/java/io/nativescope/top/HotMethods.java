package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Event;
import io.nativescope.analysis.Frame;
import io.nativescope.analysis.Ranking;
import io.nativescope.analysis.Stack;
import java.util.List;
import java.util.Set;

/** The methods that were running when JFR looked, in Java and in native code. */
public final class HotMethods implements Subject {
    private static final String IN_JAVA = "jdk.ExecutionSample";

    private final Ranking<String> java = new Ranking<>();
    private final Ranking<String> inNative = new Ranking<>();

    @Override
    public Set<String> events() {
        return Set.of(IN_JAVA, "jdk.NativeMethodSample");
    }

    @Override
    public void accept(Event event) {
        Stack stack = Stack.of(event.stack());
        // The agent's watchdog sleeps in native code while it keeps the time.
        if (!stack.frames().isEmpty() && !event.text("sampledThread").equals("nativescope-watchdog")) {
            Frame top = stack.frames().get(0);
            String label = stack.isRecorders() ? Table.siteOrRecorder(stack) : top.type() + '.' + top.method();
            (event.type().equals(IN_JAVA) ? java : inNative).add(label, 1, stack);
        }
    }

    @Override
    public List<Table> tables(Analysis analysis) {
        return List.of(
                new Table(
                        "cpu-java",
                        "Hot Java methods",
                        "samples",
                        "",
                        true,
                        "Sampled.",
                        java.total(),
                        Table.rows(java)),
                new Table(
                        "cpu-native",
                        "Native methods",
                        "samples",
                        "",
                        true,
                        "Sampled. A thread that waits in native code, as for I/O, counts too.",
                        inNative.total(),
                        Table.rows(inNative)));
    }
}
