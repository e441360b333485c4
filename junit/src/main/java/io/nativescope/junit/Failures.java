package io.nativescope.junit;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.files.DebugInfo;
import io.nativescope.files.Sources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns findings into what JUnit shows. A failure's stack trace is the finding's, so its message has only the leading lines. */
final class Failures {
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\p{Cs}\\uFFFE\\uFFFF]");
    private static final int NATIVE_FRAMES = 5;

    private Failures() {}

    /** The first finding is the failure, and the others are its suppressed exceptions. */
    static void throwFor(List<Finding> warnings) {
        if (warnings.isEmpty()) {
            return;
        }
        Sources sources = new Sources(List.of(Path.of("")));
        List<AssertionError> failures = new DebugInfo(List.of(Path.of("")))
                .addTo(warnings).stream()
                        .map(finding -> failure(finding, sources))
                        .toList();
        failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
        throw failures.get(0);
    }

    /** What could not be judged is not passed over in silence. */
    static void tellUnjudged(String test, List<Finding> warnings, String why) {
        for (Finding finding : warnings) {
            tell("not judged in " + test + ": " + finding.summary()
                    + finding.leading().lead().map(lead -> ", at " + lead).orElse("") + ". " + why);
        }
    }

    static void tell(String text) {
        System.err.println("nativescope: " + safe(text));
    }

    private static AssertionError failure(Finding finding, Sources sources) {
        Throwable cause = finding.stacks().stream()
                .filter(each -> each.stack() != finding.leading())
                .findFirst()
                .map(earlier -> at(earlier.stack(), new Throwable(safe(earlier.label()))))
                .orElse(null);
        return at(finding.leading(), new AssertionError(message(finding, sources), cause));
    }

    private static String message(Finding finding, Sources sources) {
        List<String> lines = new ArrayList<>();
        lines.add("WARNING  " + finding.summary() + "  " + finding.rule().id());
        lines.addAll(finding.facts());
        lines.addAll(sources.show(finding.nativeStack(), NATIVE_FRAMES));
        for (LabelledStack each : finding.stacks()) {
            String indent = each.label().isEmpty() ? "" : "  ";
            if (!each.label().isEmpty()) {
                lines.add(each.label());
            }
            sources.show(each.nativeStack(), NATIVE_FRAMES).forEach(line -> lines.add(indent + line));
            each.stack().lead().ifPresent(lead -> {
                lines.add(indent + "at " + lead);
                sources.find(lead).ifPresent(line -> lines.add(indent + "   " + line.number() + " | " + line.text()));
            });
        }
        lines.add(finding.advice());
        return lines.stream().map(Failures::safe).collect(Collectors.joining("\n  "));
    }

    /** A handle's name may hold what a terminal takes for an escape sequence, or what XML forbids. */
    private static String safe(String text) {
        return UNSAFE.matcher(text.replace('\t', ' ')).replaceAll("?");
    }

    private static <T extends Throwable> T at(Stack stack, T throwable) {
        throwable.setStackTrace(stack.frames().stream()
                .filter(frame -> !frame.isNativeCode())
                .map(frame -> new StackTraceElement(
                        frame.type(), frame.method(), frame.file(), frame.line() == 0 ? -1 : frame.line()))
                .toArray(StackTraceElement[]::new));
        return throwable;
    }
}
