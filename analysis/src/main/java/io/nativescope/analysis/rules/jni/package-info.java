/** The rules about what native code does through JNI. */
package io.nativescope.analysis.rules.jni;
