/** Stacks, and what can be told from one alone. */
package io.nativescope.analysis.stack;
