package io.nativescope.analysis.rule;

import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.stack.BuildTools;
import java.util.List;
import java.util.Optional;

/**
 * One thing that nativescope looks for. A class under {@code io.nativescope.analysis.rules} is all that a rule needs: the
 * command line's flags, SARIF's rules, and Mission Control's rules and preferences follow from it.
 */
public abstract class Rule {
    /** What a rule is about. */
    public enum Area {
        HANDLES(""),
        JNI("JNI pinning"),
        MPI("MPI"),
        BLOCKS("malloc"),
        MEMORY(""),
        LOCKS("");

        /** The subject of the Coverage event that says whether this was watched. Empty if there is no single one. */
        final String subject;

        Area(String subject) {
            this.subject = subject;
        }
    }

    /** What a fault does to the program. */
    public enum Harm {
        WASTES,
        CORRUPTS_OR_HANGS
    }

    /** What a recording must have, beyond its area having been watched, for the rule's silence to mean anything. */
    public enum Needs {
        NOTHING_MORE,
        CHECK_MODE,
        SEVERAL_SNAPSHOTS
    }

    /**
     * How a rule presents itself.
     *
     * @param id the name in reports, baselines and suppressions, such as {@code handle-leak}. It never changes.
     */
    public record About(String id, String title, String description, Area area, Harm harm, Needs needs) {}

    private final About about;
    private final List<Threshold> thresholds;

    /** A rule can read only the thresholds that it names here. */
    protected Rule(About about, Threshold... thresholds) {
        this.about = about;
        this.thresholds = List.of(thresholds);
    }

    /** Returns what the rule finds in one JVM. */
    public abstract List<Draft> judge(Jvm jvm, Thresholds limits);

    /** The names of the fault events that the rule reads. */
    public List<String> faultEvents() {
        return List.of();
    }

    /** Whether a finding in a JVM with this main class or jar is a build tool's doing, and so is left out. */
    public boolean isBuildTools(String program, Draft draft) {
        return BuildTools.isToBlame(program, draft.stack);
    }

    /** Whether such a finding alone makes a recording without the agent worth a report. */
    public boolean standsWithoutAgent(Draft draft) {
        return true;
    }

    /** Whether its warnings can explain a later crash. */
    public boolean canCrash() {
        return false;
    }

    /** Whether each piece of evidence is a line of its own. Otherwise they are phrases of one sentence. */
    public boolean listsEvidence() {
        return false;
    }

    /** Says why the rule had nothing to judge, so that its silence is not taken for a pass. */
    public final Optional<NotApplicable> notApplicable(List<RecordedJvm> recordings) {
        return NotApplicable.of(about.area().subject, about.needs(), recordings);
    }

    public final String id() {
        return about.id();
    }

    public final String title() {
        return about.title();
    }

    public final String description() {
        return about.description();
    }

    public final Area area() {
        return about.area();
    }

    public final Harm harm() {
        return about.harm();
    }

    public final List<Threshold> thresholds() {
        return thresholds;
    }

    @Override
    public final String toString() {
        return id();
    }
}
