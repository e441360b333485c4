package io.nativescope.ledger.sites;

/**
 * The frames of a stack that a report names. Each is an index, or -1 for none.
 *
 * @param site the first frame outside the JDK and the watched libraries
 * @param caller the first frame in the application's own code, unless that is the site
 */
record Blamed(int site, int caller) {}
