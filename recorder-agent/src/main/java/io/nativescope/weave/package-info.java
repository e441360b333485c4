/** Adds calls of hooks to classes. It knows no library. */
package io.nativescope.weave;
