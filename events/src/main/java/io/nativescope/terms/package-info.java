/**
 * What the agent and the readers of its recordings must agree on: frames and blame, the traits of kinds, modes, and how
 * durations and sizes are written. It is not an API.
 */
package io.nativescope.terms;
