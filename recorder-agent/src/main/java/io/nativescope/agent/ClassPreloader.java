package io.nativescope.agent;

import io.nativescope.binding.Binding;
import io.nativescope.binding.WaitingProbes;
import io.nativescope.bridge.Api;
import io.nativescope.bridge.Hooks;
import io.nativescope.bridge.Refusal;
import io.nativescope.isolation.Classes;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.ledger.EarlierCalls;
import io.nativescope.ledger.Fault;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.LedgerView;
import io.nativescope.ledger.ReportedKind;
import io.nativescope.ledger.census.Sample;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.sites.RunningTests;
import io.nativescope.ledger.sites.SeenStacks;
import io.nativescope.ledger.table.Copies;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.ledger.table.HandleTable;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import io.nativescope.terms.Secrets;
import io.nativescope.terms.Shortage;
import io.nativescope.testing.TestRunners;
import io.nativescope.vitals.DeadlockWatch;
import io.nativescope.vitals.ThreadPools;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Initialises, before the application runs, the classes that hooks and periodic work need. A class whose initialiser meets
 * a full stack or heap is unusable from then on: one of ours would end the snapshots, and one of the JDK's would fail the
 * application too.
 */
final class ClassPreloader {
    private ClassPreloader() {}

    /** Makes the calls that hooks make, on a ledger that nothing reads. */
    static void hooks() {
        Ledger ledger = new Ledger(Mode.CHECK, 1 << 20);
        CallSampler opener = ledger.opener(ledger.kind("preload.handle", "", "", KindTraits.HANDLE), "Library", "open");
        HandleSpace space = ledger.space();
        space.release(space.open(1, ledger, opener, true), true);
        space.live();
        ledger.rate(ledger.kindNamed("preload.handle").orElseThrow());
        ledger.view();
        new Frame("com.sun.Library", "open", null, 0).isJdk();
        ThreadLocalRandom.current().nextInt();
        Classes.initialise(
                WaitingProbes.class,
                SeenStacks.class,
                Hooks.class,
                Fault.class,
                LedgerView.class,
                Binding.class,
                HandleTable.class,
                Copies.class,
                Sample.class,
                EarlierCalls.class,
                TreeMap.class,
                Array.class,
                Refusal.class,
                Secrets.class,
                RunningTests.class,
                TestRunners.class,
                Shortage.class,
                ThreadPools.class);
        api(ledger);
        // An error that passes a handler loads the class that the handler catches.
        Classes.initialise(IllegalAccessException.class, InterruptedException.class, InvocationTargetException.class);
        initialiseIfPresent("jdk.internal.classfile.impl.DirectCodeBuilder$LabelOverflowException");
        reflection();

        new DeadlockWatch().review();

        if (ThisJvm.hasManagement()) {
            ManagementFactory.getMemoryPoolMXBeans().forEach(MemoryPoolMXBean::getType);
            ManagementFactory.getGarbageCollectorMXBeans();
        }
    }

    /** Makes the calls that the API's Counter makes. */
    private static void api(Ledger ledger) {
        try {
            Api kind = new Api(new ReportedKind(ledger, "Library", "preload.kind", "", ""));
            MethodHandles.Lookup lookup = MethodHandles.publicLookup();
            lookup.bind(kind, "opened", MethodType.methodType(void.class, long.class, String.class, long.class))
                    .invokeExact(1L, "", 1L);
            lookup.bind(kind, "closed", MethodType.methodType(void.class, long.class))
                    .invokeExact(1L);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Each type of field and each number of arguments takes another path through the JDK. */
    private static void reflection() {
        JdkInternals.reflect(() -> {
            for (Field field : LibraryClass.class.getDeclaredFields()) {
                field.get(new LibraryClass());
            }
            LibraryClass.class.getDeclaredField("wide").getLong(new LibraryClass());
            return LibraryClass.class
                    .getDeclaredMethod("call", long.class, Object.class, int.class, int.class)
                    .invoke(new LibraryClass(), 0, null, 0, 0);
        });
    }

    /** Has what libraries' classes have. */
    static final class LibraryClass {
        long wide;
        int narrow;
        Object reference;

        int call(long id, Object object, int first, int second) {
            return first;
        }
    }

    /** Not while a recording starts, which would overlook a class that is half initialised and leave its event off. */
    static void events() {
        Classes.initialiseEvents(
                "ArrayOverrun ArrayPin BlockSnapshot Bound Coverage Deadlock HandleClose HandleMisuse HandleOpen"
                        + " HandleSnapshot HandleTotal History JniCallInCritical JniMisuse Kind LongSections Memory"
                        + " MemoryCorruption NativeStack OutOfMemory OwnCode PinMismatch"
                        + " PinSnapshot Site UseAfterClose");
        // On JDK 17 it writes an event's doubles.
        initialiseIfPresent("jdk.jfr.internal.Bits");
    }

    private static void initialiseIfPresent(String jdkClass) {
        try {
            Class.forName(jdkClass, true, null);
        } catch (ClassNotFoundException otherJdk) {
            // What this JDK lacks, it cannot need.
        }
    }
}
