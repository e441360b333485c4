/**
 * Lets a library report its own native handles. See {@link io.nativescope.api.HandleKind}.
 *
 * <p>Later releases only add to this package.
 */
package io.nativescope.api;
