/** Decides which opens get a stack, within a budget of time. */
package io.nativescope.ledger.sampling;
