/**
 * All that woven code calls. The build moves this package to {@code java.nativescope}, which every class loader can see.
 * Nothing here throws.
 */
package io.nativescope.bridge;
