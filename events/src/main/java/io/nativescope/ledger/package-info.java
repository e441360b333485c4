/**
 * Pairs closes with opens inside the process, and writes what is still open to JFR as snapshots.
 *
 * <p>This package is public for the agent's sake. It is not an API.
 */
package io.nativescope.ledger;
