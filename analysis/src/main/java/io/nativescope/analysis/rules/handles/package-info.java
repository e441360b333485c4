/** The rules about libraries' handles. */
package io.nativescope.analysis.rules.handles;
