/** What is live at each site over time, and whether it grows. Handles and blocks both come this way. */
package io.nativescope.analysis.site;
