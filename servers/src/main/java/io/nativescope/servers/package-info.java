/** Trials of the agent and the command line on real servers. {@code scripts/test-servers} runs them. */
package io.nativescope.servers;
