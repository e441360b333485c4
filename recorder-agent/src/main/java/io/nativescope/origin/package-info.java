/** Tells from where a class came, and from the command line, whether it is the application's. */
package io.nativescope.origin;
