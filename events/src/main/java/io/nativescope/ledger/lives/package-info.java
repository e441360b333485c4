/** What is needed to tell a use after close, and who closed the handle. */
package io.nativescope.ledger.lives;
