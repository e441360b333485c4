package io.nativescope.ledger.sampling;

import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.sites.Origin;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;

/** A function that opens handles of one kind, or one that closes them. Each has its own sampling rate, so a busy one cannot hide a rare one. */
public final class Opener {
    private final Sites sites;
    private final boolean countsOpens;
    private final Site unsampled;

    @Stable
    private final int unsampledOrigin;

    @Stable
    private final Sampler sampler;

    public Opener(Sites sites, Site unsampled, Sampler sampler, boolean countsOpens) {
        this.countsOpens = countsOpens;
        this.sites = sites;
        this.unsampled = unsampled;
        this.sampler = sampler;
        unsampledOrigin = Origin.unsampled(unsampled);
    }

    /** Returns the {@link Origin} of a handle that the caller is opening now. */
    @ForceInline
    public int origin() {
        int shift = sampler.draw();
        return shift == Sampler.SKIP ? unsampledOrigin : sample(shift);
    }

    /** Undoes {@link #origin}, for a handle that turned out to be live already. */
    public void takeBack(int origin) {
        if (Origin.isSampled(origin)) {
            sites.countOpens(sites.byId(Origin.siteId(origin)), -Origin.weight(origin));
        }
    }

    /** Returns the caller's site whatever the budget, for a call that is rare and wrong. */
    public Site site() {
        return sites.here(unsampled);
    }

    /** The same for another thread's stack. */
    public Site site(StackTraceElement[] stack) {
        return sites.of(stack, unsampled);
    }

    @DontInline
    private int sample(int shift) {
        long start = sampler.now();
        Site site = sites.here(unsampled);
        sampler.spend(sampler.now() - start);
        if (site == unsampled) {
            return Origin.unsampled(site);
        }
        sites.countOpens(site, countsOpens ? 1L << shift : 0);
        return Origin.sampled(site, shift);
    }
}
