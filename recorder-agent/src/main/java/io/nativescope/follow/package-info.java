/** The hooks of a probe's lines {@code touch} and {@code receive}, which tell who used a handle last. */
package io.nativescope.follow;
