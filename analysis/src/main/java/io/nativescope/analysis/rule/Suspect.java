package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.jvm.HandleShare;
import io.nativescope.analysis.jvm.Handles;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.stack.Stack;
import java.util.Optional;

/** What is known of one site's handles, or of those among them that one line used last. */
public record Suspect(
        Jvm jvm, SiteSeries<HandleSnapshot> counts, HandleShare share, Stack stack, AgentEvents.Kind kind) {
    /** The snapshot to judge it by. */
    public HandleSnapshot last() {
        return share.counts();
    }

    /** Whether that is the site's latest. */
    boolean isLatest() {
        return last().snapshot() == counts.last().snapshot();
    }

    /** Those that a cleaner or a finalizer has freed, unless that is their correct use. */
    long late() {
        return kind.traits().collectable() ? 0 : last().late();
    }

    /** The library that holds the site's code, if it is not the program's own. */
    public Optional<String> jar() {
        return jvm.jar(counts.siteId());
    }

    /**
     * Whether it has that many live handles, alone or with the other callers of its line or its native method. A few
     * beside another caller's leak may just be in use.
     */
    public boolean hasMany(long many) {
        return last().live() >= many
                || jvm.handles().liveByMaker(jvm::stack, many).getOrDefault(Handles.maker(last().kind(), stack), 0L)
                        >= many;
    }

    /** What its leading line has left of this kind, live or freed late, for all its callers. */
    public long leftAtLine() {
        return jvm.handles().leftAtLine(last().kind(), stack, jvm::stack);
    }

    /**
     * Whether the JDK opened these for itself. In production mode, most handles without a stack are just unsampled. Check mode
     * takes every stack that it has room for, so there a missing one excuses nothing.
     */
    public boolean isJdksOwn() {
        return stack.isAllJdk() && !(jvm.isChecking() && stack.isCalleeOnly());
    }
}
