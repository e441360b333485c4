/** Values over time, and the test for growth. */
package io.nativescope.analysis.trend;
