/** What is known of one JVM's heap and process size. */
package io.nativescope.analysis.memory;
