package io.nativescope.malloc;

/**
 * The live blocks that have one Java stack and one native stack. The counts are those of {@code BlockSnapshotEvent}.
 *
 * @param stack the Java stack, until the census ends, or 0 if there is none
 * @param place if there is no Java stack, a number for the place in a library that allocated, or -1 for the JVM itself
 * @param library 0 for the JVM's own blocks, and for those of Unsafe
 * @param late whether they have been freed since the last complete census, by a cleaner or by the JVM
 * @param trace the native stack, until the census ends
 * @param traceHash tells that stack from others for good
 * @param inArenas the part of the footprint that lies in glibc's arenas, and not in pages of its own
 * @param freesUnseen whether one of the blocks was given out again, though no free of it was seen
 * @param variance that of the bytes, in square kilobytes
 * @param stackHash tells the Java stack from others for good, or is 0 if there is none
 */
record CensusRow(
        long stack,
        long place,
        long library,
        Sort sort,
        boolean late,
        long trace,
        long traceHash,
        long blocks,
        long bytes,
        long samples,
        long footprint,
        long inArenas,
        long oldestSeconds,
        long lostBlocks,
        long lostBytes,
        long losses,
        long losingCalls,
        long calls,
        boolean collectable,
        boolean releasable,
        boolean freesUnseen,
        long stackHash,
        long lateAtOnce,
        long callsMade,
        long variance) {
    static CensusRow of(long[] row) {
        return new CensusRow(
                row[0],
                row[1],
                row[2],
                Sort.of(row[3]),
                row[4] != 0,
                row[5],
                row[6],
                row[7],
                row[8],
                row[9],
                row[10],
                row[11],
                row[12],
                row[13],
                row[14],
                row[15],
                row[16],
                row[17],
                row[18] != 0,
                row[19] != 0,
                row[20] != 0,
                row[21],
                row[22],
                row[23],
                row[24]);
    }

    boolean isJvms() {
        return place == -1;
    }

    boolean hasSiteOf(CensusRow other) {
        return stack == other.stack
                && place == other.place
                && library == other.library
                && sort == other.sort
                && late == other.late;
    }
}
