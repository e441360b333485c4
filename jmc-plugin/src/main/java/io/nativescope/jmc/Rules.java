package io.nativescope.jmc;

import io.nativescope.analysis.Rule;
import java.util.List;

/** The classes that JMC's service loader makes, one for each rule. */
public final class Rules {
    private static final String HANDLES = "nativescope_handles";

    private static final String PINNING = "nativescope_pinning";

    private static final String MPI = "nativescope_mpi";

    private static final String MEMORY = "nativescope_memory";

    private Rules() {}

    public static final class Deadlock extends FindingRule {
        public Deadlock() {
            super(Rule.DEADLOCK, "lock_instances", List.of());
        }
    }

    public static final class HeapGrowth extends FindingRule {
        public HeapGrowth() {
            super(Rule.HEAP_GROWTH, MEMORY, List.of(Preferences.MEMORY_GROWTH, Preferences.MEMORY_TIME));
        }
    }

    public static final class UntrackedNativeGrowth extends FindingRule {
        public UntrackedNativeGrowth() {
            super(Rule.UNTRACKED_NATIVE_GROWTH, MEMORY, List.of(Preferences.MEMORY_GROWTH, Preferences.MEMORY_TIME));
        }
    }

    public static final class HandleLeak extends FindingRule {
        public HandleLeak() {
            super(Rule.HANDLE_LEAK, HANDLES, List.of(Preferences.MIN_GROWTH));
        }
    }

    public static final class HandleMisuse extends FindingRule {
        public HandleMisuse() {
            super(Rule.HANDLE_MISUSE, HANDLES, List.of());
        }
    }

    public static final class LongCriticalSection extends FindingRule {
        public LongCriticalSection() {
            super(Rule.LONG_CRITICAL_SECTION, PINNING, List.of(Preferences.SECTION_INFO, Preferences.SECTION_WARNING));
        }
    }

    public static final class PinLeak extends FindingRule {
        public PinLeak() {
            super(Rule.PIN_LEAK, PINNING, List.of(Preferences.MIN_GROWTH));
        }
    }

    public static final class PinMismatch extends FindingRule {
        public PinMismatch() {
            super(Rule.PIN_MISMATCH, PINNING, List.of());
        }
    }

    public static final class ArrayOverrun extends FindingRule {
        public ArrayOverrun() {
            super(Rule.ARRAY_OVERRUN, PINNING, List.of());
        }
    }

    public static final class JniCallInCritical extends FindingRule {
        public JniCallInCritical() {
            super(Rule.JNI_CALL_IN_CRITICAL, PINNING, List.of());
        }
    }

    public static final class GlobalRefLeak extends FindingRule {
        public GlobalRefLeak() {
            super(Rule.GLOBAL_REF_LEAK, PINNING, List.of(Preferences.MIN_GROWTH, Preferences.MIN_REFERENCES));
        }
    }

    public static final class MpiRequestLeak extends FindingRule {
        public MpiRequestLeak() {
            super(Rule.MPI_REQUEST_LEAK, MPI, List.of(Preferences.MIN_GROWTH));
        }
    }

    public static final class MpiRequestStalled extends FindingRule {
        public MpiRequestStalled() {
            super(Rule.MPI_REQUEST_STALLED, MPI, List.of(Preferences.STALL));
        }
    }

    public static final class MpiBufferCollected extends FindingRule {
        public MpiBufferCollected() {
            super(Rule.MPI_BUFFER_COLLECTED, MPI, List.of());
        }
    }

    public static final class MpiBufferRace extends FindingRule {
        public MpiBufferRace() {
            super(Rule.MPI_BUFFER_RACE, MPI, List.of());
        }
    }
}
