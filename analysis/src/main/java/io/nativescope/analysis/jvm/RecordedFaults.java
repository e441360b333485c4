package io.nativescope.analysis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/** One JVM's wrong calls. Each is a fault in itself, so there is nothing to weigh. */
final class Faults {
    private record Where(Rule rule, long siteId, String kind, String problem) {}

    private record Tally(long count, String detail) {}

    private static final Map<String, Rule> RULES = Map.of(
            "HandleMisuse", Rule.HANDLE_MISUSE,
            "PinMismatch", Rule.PIN_MISMATCH,
            "ArrayOverrun", Rule.ARRAY_OVERRUN,
            "JniCallInCritical", Rule.JNI_CALL_IN_CRITICAL,
            "MpiBufferCollected", Rule.MPI_BUFFER_COLLECTED,
            "MpiBufferRace", Rule.MPI_BUFFER_RACE);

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

    private Claim claim(Jvm jvm, Where where, Tally tally) {
        Stack stack = jvm.stack(where.siteId());
        boolean echo = isEcho(jvm, where);
        Claim claim = new Claim(
                where.rule(),
                echo ? Severity.INFO : Severity.WARNING,
                where.kind(),
                stack,
                tally.count(),
                summary(jvm, where));
        claim.problem = where.problem();
        Optional<String> jar =
                jvm.jar(where.siteId()).filter(name -> where.kind().startsWith("jni."));
        jar.ifPresent(name -> claim.details.put("jar", name));
        claim.advice =
                jar.map(name -> "This is in the native code of " + name + ", so it may be the library's own fault. ")
                                .orElse("")
                        + advice(where);
        claim.evidence.add(tally.detail().isEmpty() ? "in " + stack.callee() : tally.detail());
        if (echo) {
            claim.evidence.add("as the library set itself up");
        }
        return claim;
    }

    /** A library that tests itself on loading trips over its own bug there too. The warning goes to the real use. */
    private boolean isEcho(Jvm jvm, Where where) {
        Stack stack = jvm.stack(where.siteId());
        return where.kind().startsWith("jni.")
                && stack.isInCalleesConstructor()
                && faults.keySet().stream()
                        .filter(other ->
                                other.rule() == where.rule() && other.problem().equals(where.problem()))
                        .map(other -> jvm.stack(other.siteId()))
                        .anyMatch(other -> !other.frames().isEmpty()
                                && !other.isInCalleesConstructor()
                                && other.frames()
                                        .get(0)
                                        .type()
                                        .equals(stack.frames().get(0).type()));
    }

    private static LongFunction<String> summary(Jvm jvm, Where where) {
        return switch (where.rule()) {
            case PIN_MISMATCH -> count -> Words.count(count, "JNI release") + ' ' + where.problem();
            case ARRAY_OVERRUN ->
                count -> "Native code wrote " + where.problem() + " an array " + Words.count(count, "time");
            case JNI_CALL_IN_CRITICAL ->
                count -> where.problem() + " was called in a critical section " + Words.count(count, "time");
            case MPI_BUFFER_COLLECTED -> Claim.passive("MPI buffer", "collected while in use");
            case MPI_BUFFER_RACE ->
                where.problem().equals("changed")
                        ? Claim.passive("MPI send buffer", "changed before completion")
                        : Claim.passive("MPI request", "posted on memory that another was using");
            default -> Claim.passive(jvm.noun(where.kind()), where.problem());
        };
    }

    private static String advice(Where where) {
        return switch (where.rule()) {
            case PIN_MISMATCH ->
                "Release each pointer once, unchanged, with the object that it came from and the function that pairs"
                        + " with its get. A local reference is valid only until its native call returns. A critical section must end on the"
                        + " thread that began it.";
            case ARRAY_OVERRUN ->
                "Check the native code's bounds against GetArrayLength. Without the guard, this write corrupts"
                        + " memory and the JVM crashes later, far from here.";
            case JNI_CALL_IN_CRITICAL ->
                "Move the call before the first get or after the last release. Inside, it can deadlock the collector.";
            case MPI_BUFFER_COLLECTED ->
                "Keep the Request or the buffer reachable until the request completes, or MPI uses freed memory. Until"
                        + " then, the agent's option mpi-keep-buffers=true prevents the crash.";
            case MPI_BUFFER_RACE -> "Complete the request before you reuse its bytes, or give each its own buffer.";
            default ->
                where.problem().contains("twice")
                        ? "Give each handle one owner, and forget its id when it is closed."
                        : "Call the function that closes this kind. The handle stays open until then.";
        };
    }
}
