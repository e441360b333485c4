package io.nativescope.analysis.jvm;

import io.nativescope.analysis.event.AgentEvents.HandleSnapshot;
import io.nativescope.analysis.stack.Stack;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Some of a site's handles, which one line used last. A site is divided only if the application has no part in it.
 *
 * @param counts the site's snapshot, as if it had only these
 * @param lastUse {@link Stack#UNKNOWN} if none of them was followed
 * @param leads whether the last use tells more than the site does
 */
public record HandleShare(HandleSnapshot counts, Stack lastUse, boolean leads) {
    private static final Pattern LINE =
            Pattern.compile("(?m)^(\\d{1,18}):(\\d{1,18}):(\\d{1,18}):(\\d{1,18})(?::(.*))?$");
    /** While the JVM runs, a line with less than this part of the handles may have them for a good reason. */
    private static final int LEAST_SHARE = 10;

    /** {@code heldBy} is null if they were not searched for. */
    private record Followed(Stack stack, long handles, long lost, String heldBy) {
        Followed plus(Followed smaller) {
            return new Followed(
                    stack, handles + smaller.handles, lost + smaller.lost, heldBy != null ? heldBy : smaller.heldBy);
        }
    }

    /** The largest first. Unless the JVM has {@code ended}, young handles tell nothing, since they may be on their way. */
    static List<HandleShare> of(HandleSnapshot site, boolean ended, LongFunction<Stack> stacks) {
        List<Followed> lines = followed(site, ended, stacks);
        if (lines.isEmpty() || !site.openedByLibrary()) {
            return List.of(new HandleShare(site, lines.isEmpty() ? Stack.UNKNOWN : lines.get(0).stack, false));
        }
        long all = lines.stream().mapToLong(Followed::handles).sum();
        List<HandleShare> shares = new ArrayList<>();
        long before = 0;
        for (Followed line : lines) {
            double from = (double) before / all;
            before += line.handles;
            double to = (double) before / all;
            HandleSnapshot counts =
                    part(site, line, lines.size() == 1, sum -> Math.round(to * sum) - Math.round(from * sum));
            shares.add(new HandleShare(counts, line.stack, true));
        }
        return shares;
    }

    private static List<Followed> followed(HandleSnapshot site, boolean ended, LongFunction<Stack> stacks) {
        Comparator<Followed> largestFirst = Comparator.<Followed>comparingLong(line -> -line.handles)
                .thenComparing(line -> line.stack.frames().toString());
        Collection<Followed> lines = LINE.matcher(site.lastUses())
                .results()
                .map(line -> new Followed(
                        stacks.apply(Long.parseLong(line.group(1))),
                        Long.parseLong(line.group(ended ? 2 : 3)),
                        Long.parseLong(line.group(4)),
                        line.group(5)))
                .filter(line -> line.stack.lead().isPresent() && line.handles > 0)
                .sorted(largestFirst)
                .collect(Collectors.toMap(line -> line.stack.lead(), line -> line, Followed::plus))
                .values();
        long all = lines.stream().mapToLong(Followed::handles).sum();
        return lines.stream()
                .filter(line -> ended && all == site.live() || line.lost > 0 || LEAST_SHARE * line.handles >= all)
                .sorted(largestFirst)
                .toList();
    }

    private static HandleSnapshot part(HandleSnapshot site, Followed line, boolean isAll, LongUnaryOperator share) {
        if (isAll) {
            return site;
        }
        long live = share.applyAsLong(site.live());
        return new HandleSnapshot(
                site.time(),
                site.snapshot(),
                site.siteId(),
                site.kind(),
                share.applyAsLong(site.opened()),
                live,
                Math.min(live, line.handles),
                share.applyAsLong(site.settled()),
                Math.min(live, line.lost),
                share.applyAsLong(site.forgotten()),
                share.applyAsLong(site.late()),
                share.applyAsLong(site.confirmedLate()),
                share.applyAsLong(site.liveSize()),
                share.applyAsLong(site.lateSize()),
                site.oldestAge(),
                site.examples(),
                "",
                true,
                line.heldBy == null ? "" : line.heldBy.replace('\t', '\n'),
                "".equals(line.heldBy));
    }
}
