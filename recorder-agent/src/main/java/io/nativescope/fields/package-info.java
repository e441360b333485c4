/** Reads the fields that a probe names, in the library's objects. It runs none of the library's code. */
package io.nativescope.fields;
