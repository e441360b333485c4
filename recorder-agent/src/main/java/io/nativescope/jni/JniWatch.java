package io.nativescope.jni;

import io.nativescope.agent.AgentThread;
import io.nativescope.agent.ClassPreloader;
import io.nativescope.agent.JdkInternals;
import io.nativescope.agent.Messages;
import io.nativescope.agent.Mishaps;
import io.nativescope.agent.Options;
import io.nativescope.agent.Worker;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.Mode;
import io.nativescope.recording.Flusher;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Watches what native code takes from the JVM through JNI. */
public final class Pinning {
    static final String SUBJECT = "JNI pinning";

    private static final long TELL_STDERR_NANOS = TimeUnit.SECONDS.toNanos(6);

    private Pinning() {}

    public static void start(
            Options options,
            Ledger ledger,
            Worker housekeeper,
            Flusher flusher,
            JdkInternals internals,
            Mishaps mishaps,
            boolean attached) {
        if (!options.jni()) {
            ledger.coverage().set(SUBJECT, Coverage.Status.NOT_WATCHED, "it is switched off by jni=false");
            return;
        }
        Optional<String> obstacle = NativeLibrary.load(options.nativeDir(), internals);
        if (obstacle.isEmpty()) {
            ClassPreloader.initialise(Elements.class, JniFaults.class, Callers.class, Sections.class);
            Callers callers = new Callers(ledger.sites());
            Pins pins = new Pins(ledger, callers);
            Sections sections = new Sections(ledger, callers, flusher);
            Upcalls.connect(pins, sections, new JniFaults(ledger, callers, flusher));
            boolean checking = ledger.mode() == Mode.CHECK;
            String jdk = System.getProperty("java.home");
            if (Natives.install(
                    Upcalls.class,
                    jdk,
                    checking,
                    attached,
                    options.guards(),
                    options.maxNativeMemory(),
                    Sections.LONG_NANOS)) {
                ledger.coverage().set(SUBJECT, Coverage.Status.WATCHED, "");
                pins.start();
                ledger.add(pins);
                ledger.add(sections);
                housekeeper.everySecond(pins::review);
                housekeeper.everySecond(sections::review);
                housekeeper.everySecond(() -> Upcalls.reportError(mishaps));
                housekeeper.submit(sections::beginChunk);
                AgentThread.start("nativescope-watchdog", () -> Natives.watch(TELL_STDERR_NANOS));
                return;
            }
        }
        String reason = obstacle.orElse("this JVM does not let its JNI functions be hooked");
        Messages.say("JNI pinning is not watched: " + reason);
        ledger.coverage().set(SUBJECT, Coverage.Status.NOT_WATCHED, reason);
    }
}
