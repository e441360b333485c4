/**
 * The file format: every event that nativescope writes.
 *
 * <p>Counts are cumulative, so an event that is read twice changes nothing and a lost one is made good by the next.
 * Beside some counts stands their change since the last event, which tables can add up. Those are not
 * {@code long}s, on which Mission Control does no arithmetic. Event and field names never change; later releases only add to them.
 */
package io.nativescope.events;
