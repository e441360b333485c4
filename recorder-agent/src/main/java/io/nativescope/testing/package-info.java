/** Notices the tests that JUnit and TestNG run. */
package io.nativescope.testing;
