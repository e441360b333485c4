/** Reads a JVM's crash log. */
package io.nativescope.crash;
