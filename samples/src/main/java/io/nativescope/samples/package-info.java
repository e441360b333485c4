/** Builds the sample programs against real libraries, and runs them in child JVMs. Paths start at the project's root. */
package io.nativescope.samples;
