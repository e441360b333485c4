package io.nativescope.analysis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One JVM's wrong calls. Each is a fault in itself, so there is nothing to weigh. */
final class Faults {
    private record Where(Rule rule, long siteId, String kind, String problem) {}

    private record Tally(long count, String detail) {}

    private static final Map<String, Rule> RULES = Map.of("HandleMisuse", Rule.HANDLE_MISUSE);

    private final Map<Where, Latest<Tally>> faults = new LinkedHashMap<>();

    void accept(String type, Event event) {
        if (RULES.containsKey(type)) {
            Where where = new Where(RULES.get(type), event.number("siteId"), event.text("kind"), event.text("problem"));
            faults.computeIfAbsent(where, key -> new Latest<>())
                    .offer(event.number("count"), new Tally(event.number("count"), event.text("detail")));
        }
    }

    List<Claim> claims(Jvm jvm) {
        List<Claim> claims = new ArrayList<>();
        faults.forEach((where, tally) -> claims.add(claim(jvm, where, tally.value())));
        return claims;
    }

    private static Claim claim(Jvm jvm, Where where, Tally tally) {
        Stack stack = jvm.stack(where.siteId());
        Claim claim = new Claim(
                where.rule(),
                Severity.WARNING,
                where.kind(),
                stack,
                tally.count(),
                Claim.passive(jvm.noun(where.kind()), where.problem()));
        claim.problem = where.problem();
        claim.advice = advice(where);
        claim.evidence.add("in " + stack.callee());
        if (!tally.detail().isEmpty()) {
            claim.evidence.add(tally.detail());
        }
        return claim;
    }

    private static String advice(Where where) {
        return where.problem().contains("twice")
                ? "Give each handle one owner, and forget its id when it is closed."
                : "Call the function that closes this kind. The handle stays open until then.";
    }
}
