/** Fails the JUnit Jupiter test that leaks or misuses a native resource. Start with {@link io.nativescope.junit.NoNativeLeaks}. */
package io.nativescope.junit;
