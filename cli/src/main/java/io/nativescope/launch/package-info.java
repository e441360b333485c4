/** What it takes to start a command with the agent in its JVMs, on each system. */
package io.nativescope.launch;
