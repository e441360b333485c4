/** What is known of one JVM. It judges nothing. */
package io.nativescope.analysis.jvm;
