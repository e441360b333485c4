/** Wires the agent together. Nothing else depends on this package. */
package io.nativescope.agent;
