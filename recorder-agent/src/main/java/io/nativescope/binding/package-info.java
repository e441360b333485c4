/** Applies probes: what a woven call of a library does to the ledger. */
package io.nativescope.binding;
