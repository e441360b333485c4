package io.nativescope.jni;

import io.nativescope.binding.AgentContext;
import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.clibrary.Platform;
import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Classes;
import io.nativescope.isolation.Messages;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.Ledger;
import io.nativescope.options.Options;
import io.nativescope.terms.Mode;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Watches what native code takes from the JVM through JNI. */
public final class JniWatch {
    static final String SUBJECT = "JNI pinning";

    private static final long PRINT_AFTER_NANOS = TimeUnit.SECONDS.toNanos(6);

    private JniWatch() {}

    /** Switches the guards off, or back to what the options say. Call it only if {@link #start} returned true. */
    public static void guardArrays(Options options, boolean wanted) {
        JniHooks.guardUpTo(wanted ? options.guards() : -1);
    }

    /** Returns whether the C library is now at work. */
    public static boolean start(AgentContext context) {
        Options options = context.options();
        Ledger ledger = context.ledger();
        Worker housekeeper = context.housekeeper();
        if (!options.jni()) {
            ledger.coverage.set(
                    SUBJECT,
                    Status.NOT_WATCHED,
                    Platform.CURRENT.isUntried()
                            ? "its C library has never been run on this system, so it is switched off unless you set jni=true"
                            : "it is switched off by jni=false");
            return false;
        }
        boolean checking = ledger.mode == Mode.CHECK;
        Optional<String> obstacle = NativeLibrary.load(options.nativeDir(), context.internals());
        if (obstacle.isEmpty()) {
            Classes.initialise(Elements.class, JniFaults.class, Callers.class, CriticalSections.class);
            Callers callers = new Callers(ledger.sites);
            Pins pins = new Pins(ledger, callers);
            CriticalSections sections = new CriticalSections(ledger, callers, context.flusher());
            Upcalls.pins = pins;
            Upcalls.sections = sections;
            Upcalls.faults = new JniFaults(ledger, callers, context.flusher(), context.internals());
            String jdk = System.getProperty("java.home");
            if (JniHooks.install(
                    Upcalls.class,
                    jdk,
                    checking,
                    context.attached(),
                    options.guards(),
                    options.maxNativeMemory(),
                    CriticalSections.LONG_NANOS)) {
                ledger.coverage.set(SUBJECT, Status.WATCHED, "");
                pins.start();
                ledger.writers.add(pins);
                ledger.writers.add(sections);
                housekeeper.everySecond(pins::review);
                housekeeper.everySecond(sections::review);
                housekeeper.everySecond(() -> Upcalls.reportError(context.errors()));
                housekeeper.submit(sections::beginChunk);
                AgentThread.start("nativescope-watchdog", () -> {
                    NativeLibrary.keepThreadOutOfEnvironment();
                    JniHooks.watch(PRINT_AFTER_NANOS);
                });
                return true;
            }
        }
        String reason = obstacle.orElse("this JVM does not let its JNI functions be hooked");
        Messages.say("JNI pinning is not watched: " + reason);
        ledger.coverage.set(
                SUBJECT,
                checking ? Status.FAILED : Status.NOT_WATCHED,
                checking ? reason + ". To judge without it, set jni=false" : reason);
        return false;
    }
}
