/** The rules about MPI's requests and their buffers. */
package io.nativescope.analysis.rules.mpi;
