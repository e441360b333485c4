package io.nativescope.library.mpi;

import io.nativescope.jit.ForceInline;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;

/**
 * One thread's latest requests that have no stack. Only that thread writes here, and a request's place is free as soon as the
 * request is no longer live. So neither a post nor a completion needs a lock or an atomic instruction.
 */
final class Lane {
    private static final int PLACES = 32;
    private static final int TRIES = 4;
    private static final int POSTS_IN_AN_ARRAY = 4096;

    /** The id of the thread that may add. */
    final long thread;

    private PendingRequest[] places = new PendingRequest[PLACES];
    private int latest;
    private long posted;

    Lane(long thread) {
        this.thread = thread;
    }

    /** Returns whether there was room. */
    @ForceInline
    boolean add(PendingRequest post) {
        if (posted % POSTS_IN_AN_ARRAY == 0) {
            // G1 needs a fence for each store into an old array, and none for a young one.
            PendingRequest[] young = Arrays.copyOf(places, PLACES);
            VarHandle.releaseFence();
            places = young;
        }
        for (int tries = 0; tries < TRIES; tries++) {
            int place = ++latest & PLACES - 1;
            if (places[place] == null || !places[place].live) {
                post.isInLane = true;
                VarHandle.releaseFence();
                places[place] = post;
                posted++;
                return true;
            }
        }
        return false;
    }

    /** Other threads get a figure that may be a moment old. */
    long posted() {
        return posted;
    }

    void addLiveTo(List<PendingRequest> found) {
        for (PendingRequest post : places) {
            if (post != null && post.live) {
                found.add(post);
            }
        }
    }
}
