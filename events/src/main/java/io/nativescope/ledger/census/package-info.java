/** Kinds, and the counting of their live handles by site. */
package io.nativescope.ledger.census;
