/** Stacks, each kept once, and the frame that each blames. */
package io.nativescope.ledger.sites;
