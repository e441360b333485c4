package io.nativescope.analysis;

import io.nativescope.analysis.jvm.Identity;
import io.nativescope.analysis.rule.Draft;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.analysis.rule.Severity;
import io.nativescope.analysis.stack.LabelledStack;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.stack.Stacks;
import io.nativescope.analysis.text.Wording;
import io.nativescope.terms.Frame;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Merges equal drafts. They are equal if the user's code is, however many paths it takes inside a library. */
final class Findings {
    private static final int EXAMPLES = 3;

    /** What other lines allocated is told of from this part of a finding's bytes. */
    private static final int NOTABLE_PART = 10;

    private record Key(Rule rule, String kind, String problem, List<Frame> usersPart, Optional<Frame> lastUser) {}

    /** A finding takes its text from the most severe draft, and then the largest. The stack only breaks ties. */
    private static final Comparator<Draft> WORST_FIRST = Comparator.<Draft, Severity>comparing(draft -> draft.severity)
            .thenComparing(draft -> -draft.count)
            .thenComparing(draft -> draft.stack.frames().toString());

    private static final class Merged {
        Draft worst;
        Fingerprints.Match match;
        long count;
        long bytes;
        long untouched;
        long since = Long.MAX_VALUE;
        boolean estimated;
        final SortedSet<String> examples = new TreeSet<>();
        final List<String> perRank = new ArrayList<>();
        final List<Finding.Owner> owners = new ArrayList<>();
        final Map<Frame, Long> bytesOfOtherLines = new HashMap<>();
        final Tests tests = Tests.none();
    }

    private final Stacks stacks;
    private final Set<Stack> sampled;
    private final Set<Stack> repeatable;
    private final Set<Stack> sampledInFindings = new HashSet<>();
    private final Fingerprints fingerprints;
    private final Map<Key, Merged> merged = new HashMap<>();

    /** Only the {@code repeatable} stacks may affect other findings' fingerprints, since the rest differ from run to run. */
    Findings(Stacks stacks, Set<Stack> repeatable) {
        this.stacks = stacks;
        this.repeatable = repeatable;
        sampled = stacks.all().stream()
                .filter(stack -> !repeatable.contains(stack))
                .collect(Collectors.toSet());
        fingerprints = new Fingerprints(repeatable);
    }

    void add(Draft draft, Identity jvm) {
        Key key = new Key(draft.rule, draft.kind, draft.problem, draft.stack.usersPart(), lastUser(draft));
        Merged all = merged.computeIfAbsent(key, same -> new Merged());
        all.worst = all.worst == null || WORST_FIRST.compare(draft, all.worst) < 0 ? draft : all.worst;
        all.count += draft.count;
        all.bytes += draft.bytes;
        all.untouched += Math.min(draft.untouched, draft.bytes);
        all.since = draft.since > 0 ? Math.min(all.since, draft.since) : all.since;
        if (sampled.contains(draft.stack)) {
            sampledInFindings.add(draft.stack);
        }
        all.estimated |= draft.estimated;
        all.tests.add(draft.stack.tests());
        all.examples.addAll(draft.examples);
        all.perRank.addAll(draft.perRank);
        all.owners.add(new Finding.Owner(
                jvm, draft.severity, draft.count, Math.max(1, Math.round(draft.count * (1 - draft.partBeforeWindow)))));
        draft.bytesOfOtherLines.forEach((line, bytes) -> all.bytesOfOtherLines.merge(line, bytes, Long::sum));
    }

    private static Optional<Frame> lastUser(Draft draft) {
        return draft.lastUse.lead().filter(line -> draft.lastUseLeads);
    }

    List<Finding> worstFirst() {
        Fingerprints wider = sampledInFindings.isEmpty()
                ? fingerprints
                : new Fingerprints(Stream.concat(repeatable.stream(), sampledInFindings.stream())
                        .toList());
        merged.values()
                .forEach(all -> all.match = (sampled.contains(all.worst.stack) ? wider : fingerprints).of(all.worst));
        List<Finding> findings = new ArrayList<>();
        merged.values().stream()
                .sorted(Comparator.comparing(all -> lastUser(all.worst).toString()))
                .collect(Collectors.groupingBy(all -> all.match.name()))
                .forEach((name, namesakes) -> {
                    List<String> apart = Fingerprints.apart(
                            name, namesakes.stream().map(all -> all.worst.stack).toList());
                    for (int i = 0; i < apart.size(); i++) {
                        findings.add(finding(namesakes.get(i), apart.get(i)));
                    }
                });
        findings.sort(Finding.WORST_FIRST);
        return findings;
    }

    private Finding finding(Merged all, String fingerprint) {
        Draft draft = all.worst;
        List<String> evidence = new ArrayList<>(draft.evidence);
        Map<String, Object> details = new LinkedHashMap<>(draft.details);
        long held = all.bytes - (4 * all.untouched > all.bytes ? all.untouched : 0);
        if (all.bytes > 0) {
            details.put("bytes", held);
            details.put("allocatedBytes", all.bytes);
        }
        long ofOthers = all.bytesOfOtherLines.values().stream()
                .mapToLong(Long::longValue)
                .sum();
        if (NOTABLE_PART * ofOthers > all.bytes) {
            details.put("bytesOfOtherLines", Math.min(held, Math.round((double) ofOthers * held / all.bytes)));
            details.put(
                    "otherLine",
                    Collections.max(
                                    all.bytesOfOtherLines.entrySet(),
                                    Map.Entry.<Frame, Long>comparingByValue()
                                            .thenComparing(line -> line.getKey().toString()))
                            .getKey()
                            .toString());
        }
        evidence.addAll(all.perRank);
        Wording wording = new Wording(draft.summary);
        return new Finding(
                draft.rule,
                draft.severity,
                draft.certainty,
                Optional.of(all.since).filter(time -> time < Long.MAX_VALUE).map(Instant::ofEpochMilli),
                draft.kind,
                draft.problem,
                all.count,
                all.estimated,
                fingerprint,
                all.match,
                wording.of(all.count, all.estimated),
                wording,
                draft.advice,
                draft.stack,
                draft.lastUseLeads ? draft.lastUse : stacks.owned(draft.stack),
                draft.lastUseLeads
                        ? draft.lastUse.lead().filter(stacks::isOwn)
                        : stacks.owned(draft.stack).caller(),
                draft.heldBy,
                evidence,
                held,
                all.bytes,
                all.examples.stream().limit(EXAMPLES).toList(),
                draft.trend,
                details,
                Finding.Owner.summed(all.owners.stream()),
                related(draft),
                draft.nativeStack,
                all.tests);
    }

    private List<LabelledStack> related(Draft draft) {
        boolean tellsMore = draft.lastUse.lead().isPresent()
                && (draft.lastUseLeads || !draft.lastUse.lead().equals(draft.stack.lead()));
        return Stream.concat(
                        tellsMore ? Stream.of(new LabelledStack("last used", draft.lastUse)) : Stream.empty(),
                        draft.related.stream()
                                .map(each -> new LabelledStack(
                                        each.label(), stacks.owned(each.stack()), each.nativeStack())))
                .toList();
    }
}
