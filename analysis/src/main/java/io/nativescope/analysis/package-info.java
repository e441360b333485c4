/**
 * Folds a stream of recorded events into findings. It knows nothing of how a file is read, so the command line and
 * Mission Control share it. Events may come in any order and more than once, and memory follows the number of sites.
 */
package io.nativescope.analysis;
