package io.nativescope.api;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Passes a kind's calls to the agent, or without one to {@link Standalone}. This jar and the agent may be of different releases, so all that they share is one class of the
 * agent's, with three methods that take only the JDK's types and never change:
 *
 * <pre>{@code
 * static Api of(Class<?> library, String name, String noun, String advice)
 * void opened(long handle, String label, long bytes)
 * void closed(long handle)
 * }</pre>
 */
record Counter(MethodHandle opened, MethodHandle closed, boolean isAgents) {
    /** {@code kind} has the last two of those methods. */
    static Counter of(Object kind, boolean isAgents) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        return new Counter(
                lookup.bind(kind, "opened", MethodType.methodType(void.class, long.class, String.class, long.class)),
                lookup.bind(kind, "closed", MethodType.methodType(void.class, long.class)),
                isAgents);
    }

    /** Null if no agent is running. */
    static Counter ofAgent(Class<?> library, String name, String noun, String advice) {
        try {
            Class<?> api = agentsClass();
            Object kind = api == null
                    ? null
                    : api.getMethod("of", Class.class, String.class, String.class, String.class)
                            .invoke(null, library, name, noun, advice);
            return kind == null ? null : of(kind, true);
        } catch (ReflectiveOperationException notOurs) {
            return null;
        }
    }

    /** Null if no agent has been loaded. */
    static Class<?> agentsClass() {
        try {
            return Class.forName("java.nativescope.Api");
        } catch (ClassNotFoundException | SecurityException noAgent) {
            return null;
        }
    }

    /** False while calls would go nowhere. */
    boolean isCounting() {
        return isAgents || Standalone.isCounting();
    }
}
