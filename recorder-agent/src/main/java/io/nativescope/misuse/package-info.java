/** Finds uses after close and second closes. */
package io.nativescope.misuse;
