package io.nativescope.jni;

import io.nativescope.agent.Housekeeper;
import io.nativescope.agent.Messages;
import io.nativescope.agent.Mishaps;
import io.nativescope.agent.Options;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.Mode;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Watches what native code takes from the JVM through JNI. */
public final class Pinning {
    static final String SUBJECT = "JNI pinning";

    private static final long TELL_STDERR_NANOS = TimeUnit.SECONDS.toNanos(6);

    private Pinning() {}

    public static void start(
            Options options, Ledger ledger, Housekeeper housekeeper, Mishaps mishaps, boolean attached) {
        if (!options.jni()) {
            ledger.coverage().set(SUBJECT, Coverage.Status.NOT_WATCHED, "it is switched off by jni=false");
            return;
        }
        Optional<String> obstacle = NativeLibrary.load(options.nativeDir());
        if (obstacle.isEmpty()) {
            Callers callers = new Callers(ledger.sites());
            Pins pins = new Pins(ledger, callers);
            Sections sections = new Sections(ledger, callers);
            Upcalls.connect(pins, sections, new JniFaults(ledger, callers), mishaps);
            boolean checking = ledger.mode() == Mode.CHECK;
            String jdk = System.getProperty("java.home");
            if (Natives.install(
                    Upcalls.class,
                    jdk,
                    checking,
                    attached,
                    options.guards(),
                    options.maxMemory(),
                    Sections.LONG_NANOS)) {
                ledger.coverage().set(SUBJECT, Coverage.Status.WATCHED, "");
                pins.start();
                ledger.add(pins);
                ledger.add(sections);
                housekeeper.everySecond(pins::review);
                housekeeper.everySecond(sections::review);
                Housekeeper.daemon("nativescope-watchdog", () -> Natives.watch(TELL_STDERR_NANOS))
                        .start();
                return;
            }
        }
        String reason = obstacle.orElse("this JVM does not let its JNI functions be hooked");
        Messages.say("JNI pinning is not watched: " + reason);
        ledger.coverage().set(SUBJECT, Coverage.Status.NOT_WATCHED, reason);
    }
}
