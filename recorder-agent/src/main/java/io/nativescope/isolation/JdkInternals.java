package io.nativescope.isolation;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reaches the few things in the JDK for which there is no API. Packages are opened to the agent alone. */
public final class JdkInternals {
    private final Instrumentation instrumentation;

    public JdkInternals(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    public Class<?> open(String className) throws ClassNotFoundException {
        return open(Class.forName(className, true, null));
    }

    private Class<?> open(Class<?> type) {
        Module agent = JdkInternals.class.getModule();
        if (!type.getModule().isOpen(type.getPackageName(), agent)) {
            Map<String, Set<Module>> opens = Map.of(type.getPackageName(), Set.of(agent));
            instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        }
        return type;
    }

    public Field open(Field field) {
        open(field.getDeclaringClass());
        field.setAccessible(true);
        return field;
    }

    public Field field(String className, String name) throws ReflectiveOperationException {
        return open(Class.forName(className, true, null).getDeclaredField(name));
    }

    /** Returns a method that the agent may call, whatever its access. */
    public Method method(String className, String name, Class<?>... parameters) throws ReflectiveOperationException {
        Method method = open(className).getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }

    /** The JVM's options, wherever they came from. The public way needs java.management, and is slow to start. */
    public List<String> jvmArguments() {
        try {
            return List.of((String[])
                    method("jdk.internal.misc.VM", "getRuntimeArguments").invoke(null));
        } catch (ReflectiveOperationException unknownJdk) {
            return List.of();
        }
    }

    /** Runs an action with the agent's own permissions, on a thread whose code may have none. */
    @SuppressWarnings("removal")
    public static <T> T privileged(PrivilegedAction<T> action) {
        return System.getSecurityManager() == null ? action.run() : AccessController.doPrivileged(action);
    }
}
