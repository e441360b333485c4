package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.stack.NativeFrame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One JVM's censuses of the blocks that native code has allocated. */
public final class Blocks {
    private static final Pattern SHARE = Pattern.compile("(\\d{1,18}):(\\d{1,18}):(\\d{1,18})");

    /** The part of a site's blocks that has one native stack. */
    public record Share(List<NativeFrame> nativeStack, long bytes, long blocks) {}

    private final Map<Long, BlockSite> sites = new TreeMap<>();
    private final Map<Long, String> nativeStacks = new HashMap<>();
    private long lastComplete;

    public Blocks(Router router) {
        router.on(AgentEvents.BlockSnapshot.class, this::add)
                .on(
                        AgentEvents.HandleHistory.class,
                        event -> site(event.siteId()).add(event))
                .on(
                        AgentEvents.NativeStack.class,
                        event ->
                                nativeStacks.put(event.stackId(), event.frames().intern()));
    }

    private void add(AgentEvents.BlockSnapshot event) {
        site(event.siteId()).add(event);
        lastComplete = Math.max(lastComplete, event.complete() ? event.census() : 0);
    }

    private BlockSite site(long id) {
        return sites.computeIfAbsent(id, key -> new BlockSite());
    }

    public boolean hasSite(long id) {
        return sites.containsKey(id) && sites.get(id).last() != null;
    }

    /** The sites that have live blocks. One that a complete census left out has none. */
    public List<BlockSite> live() {
        return sites.values().stream()
                .filter(site -> site.last() != null
                        && site.last().bytes() > 0
                        && site.last().census() >= lastComplete)
                .toList();
    }

    /** One library's sites, those that have nothing left too. */
    public List<BlockSite> ofLibrary(String library) {
        return sites.values().stream()
                .filter(site -> site.last() != null && site.last().library().equals(library))
                .toList();
    }

    /** The native stack that held most at the site's last census. */
    public List<NativeFrame> mainStack(long siteId) {
        return hasSite(siteId)
                ? shares(sites.get(siteId).last()).stream()
                        .findFirst()
                        .map(Share::nativeStack)
                        .orElse(List.of())
                : List.of();
    }

    /** The site's native stacks, the worst first. Those that were too small to record come last, as one with no frames. */
    public List<Share> shares(AgentEvents.BlockSnapshot site) {
        List<Share> shares = new ArrayList<>(SHARE.matcher(site.nativeStacks())
                .results()
                .map(share -> new Share(
                        NativeFrame.parse(nativeStacks.getOrDefault(Long.valueOf(share.group(1)), "")),
                        Long.parseLong(share.group(2)),
                        Long.parseLong(share.group(3))))
                .toList());
        long rest = site.bytes() - shares.stream().mapToLong(Share::bytes).sum();
        if (rest > 0) {
            shares.add(new Share(
                    List.of(),
                    rest,
                    Math.max(
                            1,
                            site.blocks()
                                    - shares.stream().mapToLong(Share::blocks).sum())));
        }
        return shares;
    }
}
