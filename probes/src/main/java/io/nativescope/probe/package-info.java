/** The probe language: its model, its parser and its checker. The built-in probe files lie beside these classes. */
package io.nativescope.probe;
