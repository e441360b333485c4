/** The Java half of the JNI hooks. */
package io.nativescope.jni;
