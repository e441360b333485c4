package io.nativescope.agent;

import io.nativescope.api.HandleKind;
import io.nativescope.bridge.Hooks;
import io.nativescope.events.ArrayOverrunEvent;
import io.nativescope.events.ArrayPinEvent;
import io.nativescope.events.CoverageEvent;
import io.nativescope.events.DeadlockEvent;
import io.nativescope.events.HandleCloseEvent;
import io.nativescope.events.HandleHistoryEvent;
import io.nativescope.events.HandleMisuseEvent;
import io.nativescope.events.HandleOpenEvent;
import io.nativescope.events.HandleSnapshotEvent;
import io.nativescope.events.HandleTotalEvent;
import io.nativescope.events.JniCallInCriticalEvent;
import io.nativescope.events.KindEvent;
import io.nativescope.events.LongSectionsEvent;
import io.nativescope.events.MemoryEvent;
import io.nativescope.events.OutOfMemoryEvent;
import io.nativescope.events.PinMismatchEvent;
import io.nativescope.events.PinSnapshotEvent;
import io.nativescope.events.SiteEvent;
import io.nativescope.ledger.Faults;
import io.nativescope.ledger.HandleTable;
import io.nativescope.ledger.Host;
import io.nativescope.ledger.Kind;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.Mode;
import io.nativescope.ledger.ObjectTable;
import io.nativescope.ledger.Opener;
import io.nativescope.ledger.ThisJvm;
import io.nativescope.probe.Binding;
import io.nativescope.vitals.Deadlocks;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Initialises, before the application runs, the classes that hooks and periodic work need. A class whose initialiser meets
 * a full stack or heap is unusable from then on: one of ours would end the snapshots, and one of the JDK's would fail the
 * application too.
 */
public final class ClassPreloader {
    private ClassPreloader() {}

    /** Initialises classes, and those nested in them. */
    public static void initialise(Class<?>... types) {
        try {
            for (Class<?> type : types) {
                for (Class<?> member : type.getNestMembers()) {
                    Class.forName(member.getName(), true, member.getClassLoader());
                }
            }
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Makes the calls that hooks make, on a ledger that nothing reads. */
    static void hooks() {
        Ledger ledger = new Ledger(Mode.CHECK, 1 << 20);
        Kind kind = ledger.kind("preload.handle", "", "");
        Opener opener = ledger.opener(kind, "Library", "open");
        HandleTable ids = ledger.table(kind);
        ids.share(1, opener, Ledger.class, ledger, 1);
        ids.close(1);
        ObjectTable objects = ledger.objectTable(kind);
        objects.open(ledger, opener, "", 1);
        objects.close(ledger);
        kind.census(ledger.sites());
        ThreadLocalRandom.current().nextInt();
        initialise(Hooks.class, Faults.class, HandleKind.class, Host.class, Binding.class);
        // An error that passes a handler loads the class that the handler catches.
        initialise(IllegalAccessException.class, InterruptedException.class, InvocationTargetException.class);
        reflection();

        new Deadlocks().review();
        if (ThisJvm.hasManagement()) {
            ManagementFactory.getMemoryPoolMXBeans().forEach(MemoryPoolMXBean::getType);
            ManagementFactory.getGarbageCollectorMXBeans();
        }
    }

    /** Each type of field and each number of arguments takes another path through the JDK. */
    private static void reflection() {
        try {
            for (Field field : Sample.class.getDeclaredFields()) {
                field.get(new Sample());
            }
            Sample.class.getDeclaredField("wide").getLong(new Sample());
            Sample.class
                    .getDeclaredMethod("call", long.class, Object.class, int.class, int.class)
                    .invoke(new Sample(), 0, null, 0, 0);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Has what libraries' classes have. */
    static final class Sample {
        long wide;
        int narrow;
        Object reference;

        int call(long id, Object object, int first, int second) {
            return first;
        }
    }

    /** Not while a recording starts, which would overlook a class that is half initialised and leave its event off. */
    static void events() {
        initialise(
                ArrayOverrunEvent.class,
                ArrayPinEvent.class,
                CoverageEvent.class,
                DeadlockEvent.class,
                HandleCloseEvent.class,
                HandleHistoryEvent.class,
                HandleMisuseEvent.class,
                HandleOpenEvent.class,
                HandleSnapshotEvent.class,
                HandleTotalEvent.class,
                JniCallInCriticalEvent.class,
                KindEvent.class,
                LongSectionsEvent.class,
                MemoryEvent.class,
                OutOfMemoryEvent.class,
                PinMismatchEvent.class,
                PinSnapshotEvent.class,
                SiteEvent.class);
        try {
            Class.forName("jdk.jfr.internal.Bits", true, null);
        } catch (ClassNotFoundException laterJdk) {
            // On JDK 17 it writes an event's doubles.
        }
    }
}
