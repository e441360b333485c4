/** Compares what two recordings, or two times of one, hold. */
package io.nativescope.diff;
