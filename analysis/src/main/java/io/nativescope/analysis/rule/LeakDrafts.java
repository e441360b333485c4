package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.text.Words;
import io.nativescope.analysis.trend.Growth;

/** The evidence in a finding about leaked handles. */
final class LeakDrafts {
    private LeakDrafts() {}

    static void addEvidence(Draft draft, Suspect site, LeakRule.Verbs verbs) {
        HandleSnapshot last = site.last();
        Ending ending = site.jvm().ending();
        draft.evidence.add(origin(verbs, site.stack()));
        if (last.isEstimate()) {
            draft.evidence.add(
                    "estimated from " + Words.count(last.confirmed() + last.confirmedLate(), "sampled stack"));
        }
        if (site.isLatest() && last.live() > 0 && ending.wasRecorded()) {
            draft.evidence.add((site.late() > 0 ? Words.number(last.live()) + ' ' : "") + "still " + verbs.live()
                    + (ending.equals(Ending.EXIT)
                            ? " at exit"
                            : ending.equals(Ending.TEST) ? " after the test" : " when the JVM " + ending.words()));
        }
        if (UntrackedHandles.filledLedger(site.jvm(), last)) {
            draft.evidence.add("they filled the ledger, so there may be many more");
        }
    }

    private static String origin(LeakRule.Verbs verbs, Stack stack) {
        if (stack.frames().isEmpty()) {
            return "no stack is known";
        }
        return verbs.begun() + " by " + stack.callee()
                + (stack.isCalleeOnly() ? ", from a caller that is not known" : "");
    }

    static void addFates(Draft draft, HandleSnapshot last, LeakRule.Verbs verbs) {
        if (last.late() > 0) {
            draft.evidence.add(Words.number(last.late()) + ' ' + verbs.late());
            draft.details.put("freedLate", last.late());
        }
        if (last.lost() > 0) {
            draft.evidence.add((last.lost() < last.confirmed() ? "some were " : "") + verbs.lost());
            draft.details.put("lost", last.lost());
        } else if (last.dropped()) {
            draft.evidence.add("nothing refers to " + (last.live() == 1 ? "it" : "them"));
        }
    }

    static void addGrowth(Draft draft, Growth growth) {
        draft.since = growth.since();
        draft.evidence.add(growth.inCounts());
        draft.details.put("growthPerSecond", Math.round(growth.perSecond() * 1000) / 1000.0);
    }
}
