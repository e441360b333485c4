package io.nativescope.format;

import com.google.gson.annotations.SerializedName;
import java.util.List;

/** The objects of SARIF 2.1.0 that a report uses, named as in the standard. A component that is null is left out. */
final class Sarif {
    record Log(@SerializedName("$schema") String schema, String version, List<Run> runs) {}

    record Run(Tool tool, List<Invocation> invocations, List<Result> results, RunProperties properties) {}

    record RunProperties(List<Result> suppressedResults, int resultsLeftOut) {}

    record Tool(Driver driver) {}

    record Driver(String name, List<ReportingDescriptor> rules) {}

    record ReportingDescriptor(String id, Message shortDescription, Message fullDescription, Message help) {}

    record Invocation(boolean executionSuccessful, List<Notification> toolExecutionNotifications) {}

    record Notification(String level, Message message) {}

    record Result(
            String ruleId,
            int ruleIndex,
            String level,
            Message message,
            PartialFingerprints partialFingerprints,
            ResultProperties properties,
            List<Location> locations,
            List<CallStack> stacks,
            List<CodeFlow> codeFlows,
            String baselineState,
            List<Suppression> suppressions) {}

    record PartialFingerprints(
            @SerializedName("nativescope/v1") String ours) {}

    record ResultProperties(
            String kind,
            long count,
            boolean estimated,
            List<Json.NativePlace> nativeStack,
            List<String> tests,
            List<Json.Who> jvms) {}

    record Suppression(String kind, String justification) {}

    record CallStack(Message message, List<Step> frames) {}

    record CodeFlow(Message message, List<ThreadFlow> threadFlows) {}

    record ThreadFlow(List<Step> locations) {}

    /** Both a stack's frame and a thread flow's location. */
    record Step(Location location) {}

    record Location(PhysicalLocation physicalLocation, List<LogicalLocation> logicalLocations, Message message) {}

    record PhysicalLocation(ArtifactLocation artifactLocation, Region region) {}

    record ArtifactLocation(String uri) {}

    record Region(int startLine) {}

    record LogicalLocation(String fullyQualifiedName, String kind) {}

    record Message(String text) {}

    private Sarif() {}
}
