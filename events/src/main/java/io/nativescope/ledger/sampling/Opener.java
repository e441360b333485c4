package io.nativescope.ledger.sampling;

import io.nativescope.ledger.sites.Origin;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.sites.Sites;

/** A function that opens handles of one kind. Each has its own sampling rate, so a busy one cannot hide a rare one. */
public final class Opener {
    private final Sites sites;
    private final Site unsampled;
    private final Sampler sampler;

    public Opener(Sites sites, Site unsampled, Sampler sampler) {
        this.sites = sites;
        this.unsampled = unsampled;
        this.sampler = sampler;
    }

    /** Returns the {@link Origin} of a handle that the caller is opening now. */
    public int origin() {
        int shift = sampler.draw();
        return shift == Sampler.SKIP ? Origin.unsampled(unsampled) : sample(shift);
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

    private int sample(int shift) {
        long start = System.nanoTime();
        Site site = sites.here(unsampled);
        sampler.spend(System.nanoTime() - start);
        if (site == unsampled) {
            return Origin.unsampled(site);
        }
        sites.countOpens(site, 1L << shift);
        return Origin.sampled(site, shift);
    }
}
