/** The JVM's own state: its memory, its deadlocks and its OutOfMemoryErrors. */
package io.nativescope.vitals;
