package io.nativescope.junit;

import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Loads the agent before JUnit loads any test, since the native methods of a class that is already loaded cannot be watched. */
public final class EarlyStart implements LauncherSessionListener {
    /** JUnit makes it, as a service. */
    public EarlyStart() {}

    @Override
    public void launcherSessionOpened(LauncherSession session) {
        try {
            Agent.get();
        } catch (IllegalStateException e) {
            // Each test that asks for the check fails with this, and the others can do without.
        }
    }
}
