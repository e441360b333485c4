/** Sends what {@code watch} sees to an OpenTelemetry collector. */
package io.nativescope.otlp;
