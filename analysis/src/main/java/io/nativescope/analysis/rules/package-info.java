/** One class for each rule. The build lists every class here whose name ends in Rule. */
package io.nativescope.analysis.rules;
