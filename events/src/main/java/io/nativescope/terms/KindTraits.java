package io.nativescope.terms;

/**
 * What general code may know of a kind, so that it need not know the kind's library.
 *
 * @param collectable whether the collector frees it in correct use, so that only growth across collections is a fault
 */
public record KindTraits(Family family, Unit unit, boolean collectable) {
    public static final KindTraits HANDLE = of(Family.HANDLE);

    /** Kinds of one family are judged by one rule, and described in the same words. */
    public enum Family {
        HANDLE,
        /** Array elements or string characters that JNI code holds. */
        PIN,
        /** A JNI global or weak reference. */
        REFERENCE,
        /** An operation that has been started and not completed. */
        REQUEST,
        /** Memory in an arena that is freed only as a whole, and that cannot be closed. */
        SEGMENT,
        /** Memory from malloc or mmap. */
        BLOCK,
        /** A file descriptor. */
        DESCRIPTOR,
        /** A JNI local reference. */
        LOCAL,
        /** A thread that native code has attached. */
        THREAD,
        /** A class loader, a generated class or an upcall stub. */
        CLASS;

        /** Whether native code takes it, and so must also give it back. */
        public boolean isTakenByNativeCode() {
            return this == PIN || this == REFERENCE || this == BLOCK;
        }

        /** Whether every program has some and leaves some, so that only many are a fault. */
        public boolean comesInCrowds() {
            return this == DESCRIPTOR || this == LOCAL || this == THREAD || this == CLASS;
        }
    }

    /** What a kind's counts count. */
    public enum Unit {
        HANDLES,
        BYTES
    }

    public static KindTraits of(Family family) {
        return new KindTraits(family, Unit.HANDLES, false);
    }
}
