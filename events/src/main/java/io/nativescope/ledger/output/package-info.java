/** Writes views of the ledger to JFR. */
package io.nativescope.ledger.output;
