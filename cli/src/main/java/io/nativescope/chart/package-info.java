/** The geometry of the charts in the HTML report. */
package io.nativescope.chart;
