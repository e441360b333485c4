package io.nativescope.analysis.rules.jni;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.jvm.LongSections.Delays;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.LibraryAdvice;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.rule.Threshold;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.terms.Frame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Critical sections that were long, or were never released. */
public final class LongCriticalSectionRule extends Rule {
    private static final Threshold INFO = Threshold.time(
            "section-info",
            "Critical section, info",
            "The shortest critical section to list. Those under 10 ms are not recorded.",
            Duration.ofMillis(10));
    private static final Threshold WARNING = Threshold.time(
            "section-warning",
            "Critical section, warning",
            "The shortest critical section that is a warning, under a collector that has to wait.",
            Duration.ofMillis(100));
    private static final String KIND = "jni.critical";

    public LongCriticalSectionRule() {
        super(
                new About(
                        "long-critical-section",
                        "Long JNI critical section",
                        "Native code holds an array or a string for so long that the collector may stall.",
                        Area.JNI,
                        Harm.WASTES,
                        Needs.NOTHING_MORE),
                INFO,
                WARNING);
    }

    @Override
    public List<Draft> judge(Jvm jvm, Thresholds limits) {
        List<Draft> drafts = new ArrayList<>();
        for (AgentEvents.LongSections sections : jvm.sections().bySite()) {
            Stack stack = jvm.stack(sections.siteId());
            // The JDK's zip code pins all the time, and where the collector need not wait, a section harms nobody else.
            boolean inJdk = !stack.frames().isEmpty() && stack.frames().get(0).isJdk();
            Duration least = limits.time(inJdk || jvm.isService() && !collectorWaits(jvm) ? WARNING : INFO);
            boolean wasLong = sections.count() > 0 && active(sections).compareTo(least) >= 0;
            if (sections.stillHeld() > 0 || wasLong && !(inJdk && (stack.isLoadingClass() || stack.isRecorders()))) {
                drafts.add(draft(jvm, stack, sections, limits));
            }
        }
        if (!jvm.hasAgent()) {
            jvm.sections().delays().forEach((stack, delay) -> {
                if (delay.longest().compareTo(limits.time(INFO)) >= 0) {
                    drafts.add(fromJdkAlone(stack, delay, limits));
                }
            });
        }
        return drafts;
    }

    private Draft draft(Jvm jvm, Stack stack, AgentEvents.LongSections sections, Thresholds limits) {
        boolean stuck = sections.stillHeld() > 0;
        boolean waits = collectorWaits(jvm);
        boolean grave = stuck || waits && active(sections).compareTo(limits.time(WARNING)) >= 0;
        String longest = Words.duration(sections.longest());
        Draft draft = new Draft(
                this,
                grave ? Severity.WARNING : Severity.INFO,
                KIND,
                stack,
                stuck ? sections.stillHeld() : sections.count(),
                stuck
                        ? Draft.passive("critical section", "never released")
                        : count -> Draft.passive("critical section", count == 1 ? "held for " : "held for up to ")
                                        .apply(count)
                                + longest);
        draft.since = stuck
                ? sections.time() - sections.longest().toMillis()
                : jvm.sections().since(sections);
        draft.partBeforeWindow = stuck ? 0 : jvm.sections().partBeforeWindow(sections);
        draft.advice = stuck
                ? "Release it on every path out of the native method, and do not block while holding it."
                : advice(stack, waits);
        draft.evidence.add((sections.array().isEmpty() ? "" : sections.array() + ' ') + "held by " + sections.symbol()
                + " in " + sections.library());
        draft.evidence.add(stuck ? "still held after " + longest : Words.duration(sections.total()) + " in all");
        draft.evidence.add((jvm.collector().isEmpty() ? "the collector" : jvm.collector())
                + (waits ? " has to wait for such sections" : " need not wait for it"));
        if (sections.waitedForCore().compareTo(active(sections)) > 0) {
            draft.evidence.add("its thread worked or blocked for at most " + Words.duration(active(sections))
                    + ", and otherwise had no core");
        }
        draft.details.put("activeMillis", active(sections).toMillis());
        draft.details.put("library", sections.library());
        draft.details.put("symbol", sections.symbol());
        draft.details.put("array", sections.array());
        draft.details.put("arrayBytes", sections.arraySize());
        draft.details.put("longestMillis", sections.longest().toMillis());
        draft.details.put("totalMillis", sections.total().toMillis());
        draft.details.put("collectorWaits", waits);
        jvm.sections().delays().entrySet().stream()
                .filter(delay -> passesThrough(delay.getKey().frames(), stack))
                .map(Map.Entry::getValue)
                .reduce(Delays::plus)
                .ifPresent(delay -> addDelay(draft, delay));
        return draft;
    }

    /** The longest time for which a thread worked or blocked in a section. The rest of the time, it waited for a core. */
    private static Duration active(AgentEvents.LongSections sections) {
        return sections.longest().minus(sections.waitedForCore());
    }

    private Draft fromJdkAlone(Stack stack, Delays delay, Thresholds limits) {
        boolean grave = delay.longest().compareTo(limits.time(WARNING)) >= 0;
        Draft draft = new Draft(
                this,
                grave ? Severity.WARNING : Severity.INFO,
                KIND,
                stack,
                delay.count(),
                count -> Words.count(count, "critical section") + " stalled the collector");
        draft.advice = advice(stack, true);
        draft.evidence.add("held by " + stack.callee() + ", says the JDK's own GCLocker event");
        addDelay(draft, delay);
        return draft;
    }

    private static void addDelay(Draft draft, Delays delay) {
        draft.evidence.add("a collection waited " + Words.duration(delay.longest()));
        draft.details.put("delayMillis", delay.longest().toMillis());
    }

    private static boolean passesThrough(List<Frame> frames, Stack stack) {
        return stack.site()
                .filter(site -> frames.stream()
                        .anyMatch(frame -> frame.line() == site.line()
                                && frame.type().equals(site.type())
                                && frame.method().equals(site.method())))
                .isPresent();
    }

    /** Shenandoah pins regions, and so does G1 from JDK 22 (JEP 423). Epsilon never collects. */
    private static boolean collectorWaits(Jvm jvm) {
        return switch (jvm.collector()) {
            case "Shenandoah", "Epsilon" -> false;
            case "G1" -> jvm.javaFeature() < 22;
            default -> true;
        };
    }

    private static String advice(Stack stack, boolean collectorWaits) {
        return collectorWaits
                ? LibraryAdvice.of("long-critical-section", stack)
                        .orElse(
                                "Pass a direct buffer, or work in smaller pieces, or use a collector that pins regions: G1 from JDK"
                                        + " 22, or Shenandoah.")
                : "It does no harm here. For a collector that has to wait, pass a direct buffer or work in smaller pieces.";
    }
}
