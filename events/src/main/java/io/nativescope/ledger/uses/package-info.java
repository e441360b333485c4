/** Follows some handles through their lives, to tell who used a leaked one last. */
package io.nativescope.ledger.uses;
