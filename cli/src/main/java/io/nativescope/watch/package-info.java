/** Follows recordings as they are written. */
package io.nativescope.watch;
