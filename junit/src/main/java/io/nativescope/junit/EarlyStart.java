package io.nativescope.junit;

import java.util.function.BooleanSupplier;
import org.junit.platform.engine.discovery.ClassSelector;
import org.junit.platform.engine.discovery.MethodSelector;
import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/**
 * Loads the agent before JUnit loads any test, since the native methods of a class that is already loaded cannot be watched.
 * If no test asks for the check, the JVM is left alone.
 */
public final class EarlyStart implements LauncherSessionListener, LauncherDiscoveryListener {
    private static final String AUTODETECTION = "junit.jupiter.extensions.autodetection.enabled";
    private static final Mentions MENTIONS = new Mentions();

    private static boolean isWanted;

    /** JUnit makes it, as a service. */
    public EarlyStart() {}

    @Override
    public void launcherSessionOpened(LauncherSession session) {
        startIf(() -> System.getProperty("nativescope.options") != null || MENTIONS.areInFolders());
    }

    @Override
    public void launcherDiscoveryStarted(LauncherDiscoveryRequest request) {
        startIf(() ->
                request.getConfigurationParameters().getBoolean(AUTODETECTION).orElse(false)
                        || request.getSelectorsByType(ClassSelector.class).stream()
                                .anyMatch(test -> MENTIONS.areIn(test.getClassName()))
                        || request.getSelectorsByType(MethodSelector.class).stream()
                                .anyMatch(test -> MENTIONS.areIn(test.getClassName())));
    }

    private static synchronized void startIf(BooleanSupplier asks) {
        if (!isWanted && asks.getAsBoolean()) {
            isWanted = true;
            try {
                Agent.get();
            } catch (IllegalStateException e) {
                // Each test that asks for the check fails with this, and the others can do without.
            }
        }
    }
}
