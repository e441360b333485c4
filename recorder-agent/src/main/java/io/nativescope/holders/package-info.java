/** Searches the Java heap for what still refers to leaked things. */
package io.nativescope.holders;
