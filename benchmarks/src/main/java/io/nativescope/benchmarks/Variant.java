package io.nativescope.benchmarks;

import io.nativescope.samples.Child;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A way to run a workload. */
record Variant(String name, List<String> flags) {
    static final Variant BARE = new Variant("bare", List.of());
    static final Variant JFR =
            new Variant("JFR's default recording", List.of("-XX:StartFlightRecording:filename=jfr.jfr"));
    // The first snapshots load and compile code. A shorter period than the default puts that inside the warm-up.
    static final Variant PRODUCTION = agent("nativescope, production", "mode=production,period=3s");
    static final Variant NETTY_PARANOID =
            new Variant("Netty's detector, `paranoid`", List.of("-Dio.netty.leakDetection.level=paranoid"));
    static final Variant NO_MALLOC = agent("nativescope, `malloc=false`", "mode=production,period=3s,malloc=false");
    static final Variant CHECK = agent("nativescope, check", "mode=check,period=3s");
    static final Variant DETAILED_ALLOCATION = new Variant(
            "the same, with detailed allocation",
            List.of(
                    PRODUCTION.flags().get(0),
                    "-XX:StartFlightRecording:settings="
                            + Path.of("recorder-agent/target/classes/nativescope.jfc")
                                    .toAbsolutePath() + ",allocations=true"));
    static final Variant CHECK_JNI = new Variant("`-Xcheck:jni`", List.of("-Xcheck:jni"));
    static final Variant NATIVEMEM = asyncProfiler("nativemem");
    static final Variant NATIVEMEM_SAMPLED = asyncProfiler("nativemem=1m");

    /** Hooks are compiled into their callers, so one that was empty would cost what an absent one does. */
    static Variant floor(String options) {
        return agent("the floor: `" + options + '`', "mode=production,period=3s," + options);
    }

    /** Adds another variant's flags. */
    Variant and(Variant other) {
        return new Variant(
                name + ", with " + other.name,
                Stream.concat(flags.stream(), other.flags.stream()).toList());
    }

    static Variant agent(String name, String options) {
        return new Variant(name, List.of("-javaagent:" + Child.AGENT + '=' + options));
    }

    private static Variant asyncProfiler(String event) {
        Path library = Path.of("benchmarks/target/async-profiler/linux-x64/libasyncProfiler.so")
                .toAbsolutePath();
        return new Variant(
                "async-profiler `" + event + '`',
                List.of("-agentpath:" + library + "=start," + event + ",file=ap.jfr"));
    }
}
