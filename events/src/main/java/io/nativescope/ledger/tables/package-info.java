/** The tables in which live handles are kept. */
package io.nativescope.ledger.tables;
