/** Drafts a probe from a library's class files. */
package io.nativescope.suggest;
