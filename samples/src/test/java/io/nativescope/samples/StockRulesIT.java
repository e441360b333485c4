package io.nativescope.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openjdk.jmc.flightrecorder.rules.IResult;
import org.openjdk.jmc.flightrecorder.rules.Severity;

/** Mission Control's own rules must judge a program with the agent as they do without it. */
class StockRulesIT extends EndToEnd {
    private static final Program HEALTHY = Program.of("jvm/Healthy");

    /** They need the environment, the system properties, other processes or other agents' options, which the agent leaves out. */
    private static final List<String> ABOUT_SECRETS = List.of(
            "PasswordsInEnvironment",
            "PasswordsInSystemProperties",
            "DebugNonSafepoints",
            "ManagementAgent",
            "OverAggressiveRecordingSetting",
            "DynamicAgents",
            "ManyRunningProcesses",
            "MultipleAgents");

    /** These must still run, but they judge the machine, or how fast it was, so that two runs may differ. */
    private static final String ABOUT_THE_MACHINE =
            "CompareCpu|HighJvmCpu|LowOnPhysicalMemory|ContextSwitch|FewSampledThreads|MethodProfiling"
                    + "|ApplicationHalts|VMOperations|LongGcPause|GcPauseRatio|ClassLoading|JavaBlocking|File(Read|Write|Force)"
                    + "|GcInvertedParallelism|GcPauseTargetRule|HighGc|biasedLockingRevocationPause";

    @OnEachJdk
    void everyRuleStillRunsAndNoneIsGraver() {
        Map<String, IResult> with = JmcRules.evaluateStock(JmcRules.load(recorder.flags("-Xmx128m", "-XX:+UseG1GC")
                .options("mode=check")
                .run(HEALTHY)
                .files()));
        Path plain = folder.resolve("plain.jfr");
        recorder.flags("-XX:StartFlightRecording:filename=" + plain)
                .startWithoutAgent(HEALTHY)
                .succeed();
        Map<String, IResult> without = JmcRules.evaluateStock(JmcRules.load(List.of(plain)));

        assertThat(without).hasSizeGreaterThan(50).containsKey("IncreasingLiveSet");
        without.keySet().removeAll(ABOUT_SECRETS);
        assertThat(without).allSatisfy((id, alone) -> {
            IResult watched = with.get(id);
            List<Severity> right = id.matches(ABOUT_THE_MACHINE)
                    ? List.of(Severity.OK, Severity.INFO, Severity.WARNING, alone.getSeverity())
                    : List.of(Severity.OK, alone.getSeverity());
            assertThat(watched.getSeverity())
                    .as(id + ": " + watched.getSummary())
                    .isIn(right);
        });
    }
}
