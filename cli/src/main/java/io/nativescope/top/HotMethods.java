package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.JdkEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.stack.Ranking;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.terms.Frame;
import java.util.List;

/** The methods that were running when JFR looked, in Java and in native code. */
public final class HotMethods implements Subject {

    private final Ranking<String> java = new Ranking<>();
    private final Ranking<String> inNative = new Ranking<>();

    @Override
    public void listen(Router router) {
        router.on(
                        JdkEvents.ExecutionSample.class,
                        event -> add(
                                java, event.sampledThread(), event.stackTrace().get()))
                .on(
                        JdkEvents.NativeMethodSample.class,
                        event -> add(
                                inNative,
                                event.sampledThread(),
                                event.stackTrace().get()));
    }

    private static void add(Ranking<String> ranking, String thread, Stack stack) {
        // Where JFR has sampled the agent's watchdog, that was asleep in native code.
        if (!stack.frames().isEmpty() && !thread.equals("nativescope-watchdog")) {
            Frame top = stack.frames().get(0);
            ranking.add(stack.isRecorders() ? Table.siteOrRecorder(stack) : top.type() + '.' + top.method(), 1, stack);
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
