/** Class loaders, and the classes that a program makes as it runs. */
package io.nativescope.classes;
