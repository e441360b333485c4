package io.nativescope.api;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Passes a kind's calls to the agent. The two may be of different releases, so all that they share is one class of the
 * agent's, with three methods that take only the JDK's types and never change:
 *
 * <pre>{@code
 * static Api of(Class<?> library, String name, String noun, String advice)
 * void opened(long handle, String label, long bytes)
 * void closed(long handle)
 * }</pre>
 */
final class AgentCounter implements Counter {
    private final MethodHandle opened;
    private final MethodHandle closed;

    private AgentCounter(Object kind) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        opened = lookup.bind(kind, "opened", MethodType.methodType(void.class, long.class, String.class, long.class));
        closed = lookup.bind(kind, "closed", MethodType.methodType(void.class, long.class));
    }

    /** Null if no agent is running. */
    static Counter find(Class<?> library, String name, String noun, String advice) {
        try {
            Class<?> api = agentsClass();
            Object kind = api == null
                    ? null
                    : api.getMethod("of", Class.class, String.class, String.class, String.class)
                            .invoke(null, library, name, noun, advice);
            return kind == null ? null : new AgentCounter(kind);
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

    @Override
    public boolean isCounting() {
        return true;
    }

    @Override
    public void opened(long handle, String label, long bytes) throws Throwable {
        opened.invokeExact(handle, label, bytes);
    }

    @Override
    public void closed(long handle) throws Throwable {
        closed.invokeExact(handle);
    }
}
