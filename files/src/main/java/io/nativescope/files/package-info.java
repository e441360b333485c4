/** Reads the files that people write, suppressions and sources, and says why a file cannot be read. */
package io.nativescope.files;
