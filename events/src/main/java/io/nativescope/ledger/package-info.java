/**
 * Pairs closes with opens inside the process. {@link io.nativescope.ledger.LedgerView} is what readers see of it.
 *
 * <p>This package and those below it are public for the agent's sake. They are not an API.
 */
package io.nativescope.ledger;
