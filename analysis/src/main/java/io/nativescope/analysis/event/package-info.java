/** Decodes recorded events into typed records. No other package reads a field by its name. */
package io.nativescope.analysis.event;
