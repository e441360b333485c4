/**
 * The file format: every event that nativescope writes.
 *
 * <p>Counts are cumulative, so an event that is read twice changes nothing and a lost one is made good by the next.
 * Event and field names never change; later releases only add to them.
 */
package io.nativescope.events;
