/** The records of handles, and the one table that holds them. */
package io.nativescope.ledger.table;
