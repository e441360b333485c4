/** Keeps the agent's work, errors and messages away from the application. */
package io.nativescope.isolation;
