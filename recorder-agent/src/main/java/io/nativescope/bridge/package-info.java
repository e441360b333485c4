/**
 * All that woven code calls. The build moves this package to {@code java.nativescope}, which every class loader can see.
 * No hook throws.
 */
package io.nativescope.bridge;
