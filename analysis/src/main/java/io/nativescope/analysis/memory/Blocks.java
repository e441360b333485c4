package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.AgentEvents.BlockSnapshot;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.site.SiteSeries;
import io.nativescope.analysis.site.SiteTable;
import io.nativescope.analysis.stack.NativeFrame;
import io.nativescope.analysis.trend.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** One JVM's censuses of the blocks that native code has allocated. */
public final class Blocks {
    private static final Pattern SHARE = Pattern.compile("(\\d{1,18}):(\\d{1,18}):(\\d{1,18})");

    /** The part of a site's blocks that has one native stack. */
    public record Share(List<NativeFrame> nativeStack, long bytes, long blocks) {}

    private final SiteTable<BlockSnapshot> sites;
    private final Map<Long, String> nativeStacks = new HashMap<>();

    public Blocks(Router router) {
        sites = new SiteTable<>(router);
        router.on(BlockSnapshot.class, this::add)
                .on(
                        AgentEvents.NativeStack.class,
                        event ->
                                nativeStacks.put(event.stackId(), event.frames().intern()));
    }

    private void add(BlockSnapshot event) {
        sites.add(event);
        if (event.complete()) {
            sites.markComplete(event.census());
        }
    }

    public boolean hasSite(long id) {
        return sites.last(id).isPresent();
    }

    /** The sites that have live blocks. */
    public List<SiteSeries<BlockSnapshot>> live() {
        return sites.all().filter(site -> sites.level(site) > 0).toList();
    }

    /** The sites of which a cleaner or a finalizer has freed blocks. */
    public List<SiteSeries<BlockSnapshot>> freedLate() {
        return sites.all().filter(site -> site.last().lateBytes() > 0).toList();
    }

    /** The live bytes of each of a library's sites, including those that have nothing left. */
    public List<Series> levels(String library) {
        return sites.all()
                .filter(site -> site.last().library().equals(library))
                .map(SiteSeries::series)
                .toList();
    }

    /** The native stack that held most at the site's last census. */
    public List<NativeFrame> mainStack(long siteId) {
        return sites.last(siteId)
                .flatMap(last -> shares(last).stream().findFirst())
                .map(Share::nativeStack)
                .orElse(List.of());
    }

    /** The site's native stacks, the worst first. Those that were too small to record come last, as one with no frames. */
    public List<Share> shares(BlockSnapshot site) {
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
