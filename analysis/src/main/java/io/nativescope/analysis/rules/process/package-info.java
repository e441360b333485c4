/** The rules about the whole process: its memory, its threads and its end. */
package io.nativescope.analysis.rules.process;
