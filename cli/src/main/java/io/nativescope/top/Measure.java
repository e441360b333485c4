package io.nativescope.top;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.Window;
import io.nativescope.analysis.jvm.SiteHandles;
import io.nativescope.analysis.text.Words;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The two things that a line can hold. */
public enum Measure {
    BYTES("Native memory"),
    HANDLES("Handles");

    private final String noun;

    Measure(String noun) {
        this.noun = noun;
    }

    public String noun() {
        return noun;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** As in "Live native memory". With a window that has a start, the figures are gains. */
    public String title(Window window) {
        return window.hasStart() ? noun + " gained in the window" : "Live " + noun.toLowerCase(Locale.ROOT);
    }

    /** What was live at the end, less what was before the window. Of handles, sites that have none left are among them. */
    public List<Holding> holdings(Analysis analysis) {
        Stream<SiteHandles> handles = analysis.handlesBySite().stream();
        if (this == HANDLES) {
            return handles.filter(site -> !site.stack().isRecorders())
                    .map(Holding::of)
                    .toList();
        }
        Stream<Holding> blocks = analysis.blocksBySite().stream()
                .flatMap(site -> site.shares().stream()
                        .map(share -> new Holding(
                                site.jvm(),
                                site.library(),
                                site.stack(),
                                share.nativeStack(),
                                share.bytes(),
                                share.blocks(),
                                site.exactness())));
        // The memory behind other handles is among the blocks already.
        return Stream.concat(
                        blocks,
                        handles.filter(site -> site.collectable() && site.bytes() > 0)
                                .map(Holding::of))
                .toList();
    }

    public long of(Holding holding) {
        return this == BYTES ? holding.bytes() : holding.count();
    }

    public String words(long amount) {
        return this == BYTES ? Words.bytes(amount) : Words.number(amount);
    }
}
