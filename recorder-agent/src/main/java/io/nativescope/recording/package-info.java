/** The agent's own recording, and the changes that keep JFR from harming the application. */
package io.nativescope.recording;
