/** What rules are made of. */
package io.nativescope.analysis.rule;
