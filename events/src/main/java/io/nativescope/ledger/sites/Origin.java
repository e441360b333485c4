package io.nativescope.ledger.sites;

/** Where a handle came from, packed in an int: its site, and how many opens it stands for if its stack was taken. */
public final class Origin {
    private static final int RATE_BITS = 5;
    private static final int RATE_MASK = (1 << RATE_BITS) - 1;

    private Origin() {}

    public static int unsampled(Site site) {
        return site.id() << RATE_BITS;
    }

    public static int sampled(Site site, int shift) {
        return site.id() << RATE_BITS | shift + 1;
    }

    public static int siteId(int origin) {
        return origin >>> RATE_BITS;
    }

    public static boolean isSampled(int origin) {
        return (origin & RATE_MASK) != 0;
    }

    /** A class's name is the same for all of a site's handles, so only those that have a stack pay for it. */
    public static String name(int origin, Object label) {
        return label instanceof Class<?> type ? isSampled(origin) ? type.getSimpleName() : null : (String) label;
    }

    public static long weight(int origin) {
        return isSampled(origin) ? 1L << (origin & RATE_MASK) - 1 : 1;
    }
}
