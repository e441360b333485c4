package io.nativescope.analysis.rule;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.jvm.Jvm;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.stack.Stack;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Point;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the leaked handles, if any, that a site's blocks are behind. */
public final class LeakedHandles {
    /** Smaller numbers of handles and of blocks may be alike by chance. */
    private static final int LEAST_TO_COMPARE = 20;

    private final Jvm jvm;
    private final List<Draft> leaks;
    private final Map<Draft, Long> measured = new HashMap<>();

    private final Map<Draft, Long> untouched = new HashMap<>();
    /** For each leak, the native libraries in which its own line has allocated. */
    private final Map<Draft, Set<String>> libraries = new HashMap<>();

    public LeakedHandles(Jvm jvm, List<Draft> finer) {
        this.jvm = jvm;
        leaks = finer.stream()
                .filter(draft -> draft.rule instanceof LeakRule
                        && draft.rule.area() != Rule.Area.JNI
                        && !draft.stack.frames().isEmpty())
                .sorted(Comparator.<Draft, Severity>comparing(draft -> draft.severity)
                        .thenComparing(draft -> -draft.count))
                .toList();
        for (SiteSeries<AgentEvents.BlockSnapshot> site : jvm.blocks().live()) {
            openedWith(site.last())
                    .ifPresent(leak -> libraries
                            .computeIfAbsent(leak, key -> new HashSet<>())
                            .add(site.last().library()));
        }
    }

    /**
     * Leaves out the memory that one library has taken from another, for handles that are themselves reported: a pool's direct
     * buffers, or the Netty buffer under each of Arrow's.
     */
    static List<Draft> withoutTheirParts(Jvm jvm, List<Draft> drafts) {
        Map<String, List<Draft>> byKind = drafts.stream().collect(Collectors.groupingBy(draft -> draft.kind));
        Map<Optional<Frame>, List<Draft>> byLine =
                drafts.stream().collect(Collectors.groupingBy(draft -> draft.stack.lead()));
        return drafts.stream()
                .filter(part ->
                        byLine.get(part.stack.lead()).stream().noneMatch(whole -> isDescriptorOf(jvm, part, whole)))
                .filter(part -> part.bytes == 0
                        || byKind.entrySet().stream()
                                .filter(kind -> !kind.getKey().equals(part.kind)
                                        && jvm.handles().kind(kind.getKey()).isUsedBy(part.stack.frames()))
                                .flatMap(kind -> kind.getValue().stream())
                                .noneMatch(whole -> isPartOf(part, jvm.handles().kind(part.kind), whole)))
                .toList();
    }

    /** A database or a selector has descriptors of other kinds, which leak with it. */
    private static boolean isDescriptorOf(Jvm jvm, Draft part, Draft whole) {
        Predicate<Draft> isDescriptors =
                draft -> jvm.handles().kind(draft.kind).traits().family() == KindTraits.Family.DESCRIPTOR;
        return isDescriptors.test(part)
                && !whole.kind.equals(part.kind)
                && part.stack.lead().isPresent()
                && whole.severity.compareTo(part.severity) <= 0
                && (!isDescriptors.test(whole)
                        || whole.kind.equals("os.selector") && whole.stack.isAtLineOf(part.stack));
    }

    private static boolean isPartOf(Draft part, AgentEvents.Kind kind, Draft whole) {
        return whole.severity.compareTo(part.severity) <= 0
                && !kind.isUsedBy(whole.stack.frames())
                && (kind.collectable() && part.stack.frames().get(0).isJdk()
                        || part.stack.lead().equals(whole.stack.lead()));
    }

    /** The leak whose own line allocated these blocks. */
    public Optional<Draft> openedWith(AgentEvents.BlockSnapshot blocks) {
        Stack stack = jvm.stack(blocks.siteId());
        return leaks.stream()
                .filter(leak -> leak.stack.isAtLineOf(stack) || isInTheSameCall(leak, stack))
                .findFirst();
    }

    /** A binding may allocate through another library, such as jffi, whose line is then the blocks' site. */
    private boolean isInTheSameCall(Draft leak, Stack stack) {
        return stack.caller().isPresent()
                && stack.fromLead().equals(leak.stack.fromLead())
                && jvm.handles().kind(leak.kind).isUsedBy(stack.frames());
    }

    /** A leak in the same library. A handle often gains most of its memory as it is used, on other lines. */
    public Optional<Draft> inLibraryOf(AgentEvents.BlockSnapshot blocks, Optional<Growth> growth) {
        Stack stack = jvm.stack(blocks.siteId());
        return leaks.stream()
                .filter(leak -> leak.severity == Severity.WARNING
                        && blocks.bytes() / Math.max(1, leak.count) <= LeakRule.MOST_FOR_A_HANDLE)
                .filter(leak -> LibraryAdvice.allocatesFor(leak.kind, stack)
                        || (blocks.lostBlocks() == 0 || !stack.hasJavaFrames())
                                && isSameLibrary(leak, blocks, stack)
                                && growth.filter(found -> !keepsUp(leak, found)).isEmpty())
                .findFirst();
    }

    /** A leak with about as many handles as there are blocks, in a library in which its own line has allocated too. */
    public Optional<Draft> withOneEach(AgentEvents.BlockSnapshot blocks) {
        return leaks.stream()
                .filter(leak -> leak.severity == Severity.WARNING && leak.count >= LEAST_TO_COMPARE)
                .filter(leak -> 4 * Math.abs(blocks.blocks() - leak.count) <= leak.count)
                .filter(leak -> libraries.getOrDefault(leak, Set.of()).contains(blocks.library()))
                .findFirst();
    }

    /** Blocks that pile up while no more handles leak are a leak of their own. */
    private static boolean keepsUp(Draft leak, Growth blocks) {
        long early = blocks.since() + blocks.over().toMillis() / 4;
        long before = leak.trend.stream()
                .filter(point -> point.time() <= early)
                .reduce((first, next) -> next)
                .map(Point::value)
                .orElse(0L);
        return 4 * before <= 3 * leak.count;
    }

    private boolean isSameLibrary(Draft leak, AgentEvents.BlockSnapshot blocks, Stack stack) {
        Frame opener = leak.stack.frames().get(0);
        List<String> home = List.of(opener.packageName().isEmpty() ? opener.type() : opener.packageName());
        return libraries.getOrDefault(leak, Set.of()).contains(blocks.library())
                || jvm.handles().kind(leak.kind).isUsedBy(stack.frames())
                || !stack.frames().isEmpty() && stack.frames().get(0).isIn(home);
    }

    /** Adds the blocks to the leak's size, and gives it the native stack of the first that nearly each handle has. */
    public void addTo(Draft leak, AgentEvents.BlockSnapshot blocks) {
        leak.bytes = Math.max(leak.bytes, measured.merge(leak, blocks.bytes(), Long::sum));
        leak.explains += blocks.footprint();
        leak.addBytesOf(jvm.stack(blocks.siteId()), blocks.bytes());
        leak.untouched = Math.max(leak.untouched, untouched.merge(leak, blocks.untouched(), Long::sum));
        if (leak.nativeStack.isEmpty() && openedWith(blocks).orElse(null) == leak) {
            jvm.blocks().shares(blocks).stream()
                    .filter(share -> 2 * share.blocks() >= leak.count)
                    .findFirst()
                    .ifPresent(share -> leak.nativeStack = share.nativeStack());
        }
    }
}
