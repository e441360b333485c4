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
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One JVM's censuses of the blocks that native code has allocated. */
public final class Blocks {
    private static final long LONGEST_CENSUS_MILLIS = 2000;
    private static final Pattern SHARE = Pattern.compile("(\\d{1,18}):(\\d{1,18}):(\\d{1,18})");

    /** The part of a site's blocks that has one native stack. */
    public record Share(List<NativeFrame> nativeStack, long bytes, long blocks) {}

    private final SiteTable<BlockSnapshot> sites;
    private final long to;
    private final Map<Long, String> nativeStacks = new HashMap<>();

    public Blocks(Router router) {
        to = router.window().to();
        sites = new SiteTable<>(router);
        router.on(BlockSnapshot.class, this::add)
                .on(
                        AgentEvents.NativeStack.class,
                        event ->
                                nativeStacks.put(event.stackId(), event.frames().intern()));
    }

    private void add(BlockSnapshot event) {
        sites.add(event);
        // The end of the window may cut a census in two.
        if (event.complete() && event.time() < to - LONGEST_CENSUS_MILLIS) {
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

    public double partBeforeWindow(BlockSnapshot last) {
        return sites.find(last.siteId()).orElseThrow().partBeforeWindow(last);
    }

    /** What the site has gained in the window, shared among the native stacks that have gained. Without a window, that is all it holds. */
    public List<Share> gains(SiteSeries<BlockSnapshot> site) {
        List<Share> now = shares(site.last());
        if (site.beforeWindow().isEmpty()) {
            return now;
        }
        BlockSnapshot before = site.beforeWindow().get();
        Map<List<NativeFrame>, Long> earlier =
                shares(before).stream().collect(Collectors.toMap(Share::nativeStack, Share::bytes, Long::sum));
        ToLongFunction<Share> rise =
                share -> Math.max(0, share.bytes() - earlier.getOrDefault(share.nativeStack(), 0L));
        double scale = (double) (site.last().bytes() - before.bytes())
                / Math.max(1, now.stream().mapToLong(rise).sum());
        return now.stream()
                .map(share -> {
                    double bytes = scale * rise.applyAsLong(share);
                    return new Share(
                            share.nativeStack(),
                            Math.round(bytes),
                            Math.max(1, Math.round(bytes * share.blocks() / share.bytes())));
                })
                .filter(share -> share.bytes() > 0)
                .toList();
    }
}
