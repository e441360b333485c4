package io.nativescope.agent;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.util.jar.JarFile;

/**
 * The agent's front door. It is compiled for Java 8, because {@code JAVA_TOOL_OPTIONS} reaches old JVMs too, and a JVM
 * that cannot load its agent's main class aborts.
 */
public final class Entry {
    private static final String AGENT = "io.nativescope.agent.Agent";

    private Entry() {}

    public static void premain(String options, Instrumentation instrumentation) {
        start(options, instrumentation, false);
    }

    public static void agentmain(String options, Instrumentation instrumentation) {
        start(options, instrumentation, true);
    }

    private static void start(String options, Instrumentation instrumentation, boolean attached) {
        try {
            if (Entry.class.getClassLoader() != null) {
                // The jar was renamed, so its manifest did not put it on the boot class path.
                URL jar = Entry.class.getProtectionDomain().getCodeSource().getLocation();
                instrumentation.appendToBootstrapClassLoaderSearch(new JarFile(new File(jar.toURI())));
            }
            Class.forName(AGENT, true, null)
                    .getMethod("start", String.class, Instrumentation.class, boolean.class)
                    .invoke(null, options, instrumentation, attached);
        } catch (UnsupportedClassVersionError e) {
            System.err.println("nativescope: not watching this JVM: it needs Java 17 or later");
        } catch (Throwable e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            System.err.println("nativescope: not watching this JVM: " + cause);
        }
    }
}
