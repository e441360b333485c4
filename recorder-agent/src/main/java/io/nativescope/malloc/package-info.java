/** Watches the memory that native code takes with malloc, new and mmap. The hooks themselves are in the C library. */
package io.nativescope.malloc;
