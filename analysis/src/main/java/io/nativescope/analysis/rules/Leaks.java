package io.nativescope.analysis;

import io.nativescope.analysis.SiteCounts.Snapshot;
import java.util.List;
import java.util.Optional;

/** Decides which of a JVM's live handles are leaks. */
final class Leaks {
    private static final int IN_FLIGHT = 100;

    /** The kinds that share a rule, and the words for them. */
    private enum Family {
        HANDLE(Rule.HANDLE_LEAK, "opened", "open", "closed", "collected and never freed"),
        PIN(Rule.PIN_LEAK, "taken", "held", "released", "lost"),
        REFERENCE(Rule.GLOBAL_REF_LEAK, "made", "held", "deleted", "lost"),
        PILE(Rule.HANDLE_LEAK, "allocated", "held", "freed", "lost"),
        REQUEST(Rule.MPI_REQUEST_LEAK, "posted", "pending", "completed or freed", "dropped, or left at Finalize");

        final Rule rule;
        final String begun;
        final String live;
        final String ended;
        final String lost;

        Family(Rule rule, String begun, String live, String ended, String lost) {
            this.lost = lost;
            this.rule = rule;
            this.begun = begun;
            this.live = live;
            this.ended = ended;
        }

        boolean isOftenACache() {
            return this == REFERENCE || this == PILE;
        }

        static Family of(String kind) {
            return switch (kind) {
                case "jni.array-elements", "jni.string-chars" -> PIN;
                case "jni.global-ref", "jni.weak-ref" -> REFERENCE;
                case "mpi.request" -> REQUEST;
                case "ffm.auto-allocation" -> PILE;
                default -> HANDLE;
            };
        }
    }

    private final Jvm jvm;
    private final Handles handles;
    private final Thresholds thresholds;
    private final boolean brokeDown;

    Leaks(Jvm jvm, Handles handles, Thresholds thresholds) {
        this.jvm = jvm;
        this.handles = handles;
        this.thresholds = thresholds;
        brokeDown = jvm.brokeDown();
    }

    List<Claim> claims() {
        return handles.suspects().stream().flatMap(site -> judge(site).stream()).toList();
    }

    private Optional<Claim> judge(SiteCounts site) {
        Snapshot last = site.last();
        Stack stack = jvm.stack(site.siteId());
        Family family = Family.of(last.kind());
        if (isNeverALeak(family, stack, last)) {
            return Optional.empty();
        }
        Optional<Growth> growth =
                site.growth(handles.lastTime(), thresholds.minGrowth()).or(() -> growthBeforeDying(site));
        boolean piling = growth.isPresent() || filledLedger(last);
        boolean dropped = wereDropped(last, stack);
        boolean ended = !jvm.ending().equals(Ending.UNKNOWN);
        if (!piling && !dropped && (!ended || isCache(family, stack, last))) {
            return Optional.empty();
        }
        // In a running JVM, what is live beside the dropped ones may be in use.
        long count = last.late() + (piling || ended || last.lost() > 0 ? last.live() : 0);
        Claim claim = claim(
                site,
                family,
                count,
                piling || dropped || jvm.isChecking() && jvm.ending().equals(Ending.EXIT));
        growth.ifPresent(found -> addGrowth(claim, found));
        addBlame(claim, family, site);
        return Optional.of(claim);
    }

    /** A JVM that thrashes in a full heap, or writes a crash report, opens nothing. That is no levelling off. */
    private Optional<Growth> growthBeforeDying(SiteCounts site) {
        if (!brokeDown) {
            return Optional.empty();
        }
        long stopped = handles.lastOpen(site.last().kind());
        return site.growthAt(stopped, thresholds.minGrowth())
                .filter(growth -> handles.lastTime() - stopped <= growth.over().toMillis());
    }

    /** A class loader's inflaters, however it treats them, are one for each class at most. */
    private boolean isNeverALeak(Family family, Stack stack, Snapshot last) {
        return family.isOftenACache() && last.live() < thresholds.minReferences()
                || last.kind().equals("zip.inflater") && stack.isLoadingClass();
    }

    /** The JDK may leave its own handles to its cleaners. */
    private static boolean wereDropped(Snapshot last, Stack stack) {
        return last.lost() + last.late() > 0 && !stack.isAllJdk();
    }

    private Claim claim(SiteCounts site, Family family, long count, boolean certain) {
        Snapshot last = site.last();
        Claim claim = new Claim(
                family.rule,
                certain ? Severity.WARNING : Severity.INFO,
                last.kind(),
                jvm.stack(site.siteId()),
                count,
                Claim.passive(
                        handles.noun(last.kind()),
                        certain ? "never " + family.ended : "still " + family.live + " at the end"));
        claim.estimated = last.isEstimate();
        claim.advice = handles.advice(last.kind());
        claim.examples = last.examples().lines().toList();
        claim.trend = last.late() > 0 ? List.of() : site.series().points();
        addEvidence(claim, family, last);
        addFates(claim, family, last);
        return claim;
    }

    private static void addFates(Claim claim, Family family, Snapshot last) {
        if (last.late() > 0) {
            claim.evidence.add(Words.number(last.late()) + " freed late by a cleaner or finalizer");
            claim.details.put("freedLate", last.late());
        }
        if (last.lost() > 0) {
            claim.evidence.add((last.lost() < last.confirmed() ? "some were " : "") + family.lost);
            claim.details.put("lost", last.lost());
        }
        if (last.size() > 0) {
            claim.evidence.add("holding " + Words.bytes(last.size()));
            claim.details.put("bytes", last.size());
        }
    }

    /** Says so when the fault may be a library's own. */
    private void addBlame(Claim claim, Family family, SiteCounts site) {
        Optional<String> jar = jvm.jar(site.siteId());
        jar.ifPresent(name -> claim.details.put("jar", name));
        String blame;
        if (2 * site.last().forgotten() > site.last().confirmed()) {
            blame =
                    "Their owners were closed, and the library did not free them: that is the library's own fault, unless it demands another order of closing.";
        } else if (jar.isPresent() && family == Family.PIN) {
            blame = "This is the library's own fault, in the native code of " + jar.get() + ". Try a later release.";
        } else if (jar.isPresent() && family == Family.HANDLE) {
            blame = "This line is in " + jar.get()
                    + ": unless that library gives you something to close, the fault is its own.";
        } else {
            return;
        }
        claim.advice = blame + ' ' + claim.advice;
    }

    private void addEvidence(Claim claim, Family family, Snapshot last) {
        claim.evidence.add(origin(family, claim.stack));
        if (last.isEstimate()) {
            claim.evidence.add(
                    "estimated from " + Words.count(last.confirmed() + last.confirmedLate(), "sampled stack"));
        }
        if (last.live() > 0 && !jvm.ending().equals(Ending.UNKNOWN)) {
            claim.evidence.add((last.late() > 0 ? Words.number(last.live()) + ' ' : "") + "still " + family.live
                    + (jvm.ending().equals(Ending.EXIT)
                            ? " at exit"
                            : " when the JVM " + jvm.ending().words()));
        }
        if (filledLedger(last)) {
            claim.evidence.add("they filled the ledger, so there may be many more");
        }
    }

    /** Once the ledger is full, the site that filled it can no longer be seen to grow. */
    private boolean filledLedger(Snapshot last) {
        return handles.total(last.kind())
                .filter(total -> total.untracked() > 0
                        && last.live() != total.untracked()
                        && 2 * last.live() > total.live() - total.untracked()
                        && total.untracked() > last.live() / 4)
                .isPresent();
    }

    private static boolean isCache(Family family, Stack stack, Snapshot last) {
        return switch (family) {
            case HANDLE, REQUEST -> stack.isLibrarySetUp() || stack.isAllJdk();
            case PILE -> stack.isAllJdk() || stack.isInInitialiser();
            case REFERENCE -> stack.isOneTime();
            // Without a stack, a few pins cannot be told from calls in flight.
            case PIN ->
                stack.frames().isEmpty()
                        ? last.live() < IN_FLIGHT
                        : stack.frames().get(0).isJdk();
        };
    }

    private static String origin(Family family, Stack stack) {
        if (stack.frames().isEmpty()) {
            return "no stack is known";
        }
        boolean sampled = stack.frames().size() > 1 || stack.frames().get(0).line() == Frame.NATIVE;
        return family.begun + " by " + stack.callee() + (sampled ? "" : ", from a caller that is not known");
    }

    private static void addGrowth(Claim claim, Growth growth) {
        claim.evidence.add("growing " + Words.rate(growth.perSecond()) + " (from " + Words.number(growth.from())
                + " to " + Words.number(growth.to()) + " in " + Words.duration(growth.over()) + ')');
        claim.details.put("growthPerSecond", Math.round(growth.perSecond() * 1000) / 1000.0);
    }
}
