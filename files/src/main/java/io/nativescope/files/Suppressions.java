package io.nativescope.files;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Rules;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.terms.Frame;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** Findings that a team has accepted. Each line has patterns for a rule, a kind and a frame. */
public final class Suppressions {
    public static final Suppressions NONE = new Suppressions(List.of());

    private static final int MAX_MEGABYTES = 1;
    private static final Pattern COMMENT = Pattern.compile("(?:^|\\h)#");

    /** One line. In a pattern, {@code *} is any text and {@code ?} any character. */
    public record Entry(String file, int line, String rule, String kind, String frame, String reason) {
        boolean matches(Finding finding) {
            return Stream.of(finding.stack(), finding.leading())
                    .anyMatch(stack -> matches(finding.rule().id(), finding.kind(), stack.frames()));
        }

        private boolean matches(String itsRule, String itsKind, List<Frame> stack) {
            return fits(itsRule, rule)
                    && fits(itsKind, kind)
                    && (frame.equals("*") || stack.stream().anyMatch(this::matches));
        }

        /** With or without the package, a pattern may name a class, a method, or a line as a report prints it. */
        private boolean matches(Frame each) {
            int simple = each.type().lastIndexOf('.') + 1;
            return Stream.of(
                                    each.type(),
                                    each.type() + '.' + each.method(),
                                    each.type() + '.' + each.method() + "()",
                                    each.asInATrace(),
                                    each.toString())
                            .anyMatch(name -> fits(name, frame) || fits(name.substring(simple), frame))
                    || fits(each.file() + ':' + each.line(), frame);
        }

        @Override
        public String toString() {
            return file + ':' + line + ": " + rule + ' ' + kind + ' ' + frame;
        }
    }

    private final List<Entry> entries;

    private Suppressions(List<Entry> entries) {
        this.entries = entries;
    }

    public static Suppressions read(List<Path> files) throws BadInput {
        List<Entry> entries = new ArrayList<>();
        for (Path file : files) {
            entries.addAll(parse(file.toString(), TextFile.read(file, MAX_MEGABYTES)).entries);
        }
        return new Suppressions(entries);
    }

    public static Suppressions parse(String file, String text) throws BadInput {
        List<Entry> entries = new ArrayList<>();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            String[] parts = COMMENT.split(line, 2);
            String[] words = parts[0].replaceAll("\\h+", " ").strip().split(" ", 3);
            if (!words[0].isEmpty()) {
                entries.add(checked(new Entry(
                        file,
                        number,
                        words[0],
                        words.length > 1 ? words[1] : "*",
                        words.length > 2 ? words[2].replaceFirst("(?i)^at ", "") : "*",
                        parts.length > 1 ? parts[1].strip() : "")));
            }
        }
        return new Suppressions(entries);
    }

    private static Entry checked(Entry entry) throws BadInput {
        String place = entry.file() + ':' + entry.line() + ": ";
        List<String> rules = Rules.ALL.stream().map(Rule::id).toList();
        if (rules.stream().noneMatch(rule -> fits(rule, entry.rule()))) {
            throw new BadInput(place + "there is no rule '" + entry.rule().replaceFirst("(?s)(.{40}).+", "$1...")
                    + "'; a line reads RULE KIND FRAME, and the rules are " + String.join(", ", rules));
        }
        if (entry.frame().replaceFirst("\\(.*\\)$", "").contains(" ")) {
            throw new BadInput(place + "a line has at most three patterns, RULE KIND FRAME; a comment starts with #");
        }
        return entry;
    }

    public Suppressions and(Suppressions more) {
        return new Suppressions(
                Stream.concat(entries.stream(), more.entries.stream()).toList());
    }

    /** Whether a finding with this rule, kind and stack would be accepted. */
    public boolean accepts(String rule, String kind, List<Frame> stack) {
        return entries.stream().anyMatch(entry -> entry.matches(rule, kind, stack));
    }

    public Optional<Entry> match(Finding finding) {
        return entries.stream().filter(entry -> entry.matches(finding)).findFirst();
    }

    public List<Entry> unusedBy(List<Finding> findings) {
        return entries.stream()
                .filter(entry -> findings.stream().noneMatch(entry::matches))
                .toList();
    }

    private static boolean fits(String text, String pattern) {
        return FilenameUtils.wildcardMatch(text, pattern, IOCase.INSENSITIVE);
    }
}
