package io.nativescope.agent;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Set;

/** Reaches the few things in the JDK for which there is no API. Packages are opened to the agent alone. */
public final class JdkInternals {
    private final Instrumentation instrumentation;

    JdkInternals(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    public Class<?> open(String className) throws ClassNotFoundException {
        Class<?> type = Class.forName(className, true, null);
        Map<String, Set<Module>> opens = Map.of(type.getPackageName(), Set.of(JdkInternals.class.getModule()));
        instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        return type;
    }

    public Field field(String className, String name) throws ReflectiveOperationException {
        Field field = open(className).getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
