package io.nativescope.weave;

import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.probe.Target;
import io.nativescope.terms.Frame;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Type;

/**
 * Hides the wrapping of native methods from reflection: the renamed native is left out, and its wrapper is marked native.
 * So a computed {@code serialVersionUID} stays the same, and JNA's direct mapping finds the methods that it looks for. The
 * JVM itself leads {@code RegisterNatives} from a wrapper to the renamed method.
 */
public final class ReflectionFilter extends EntryHook {
    /** By class name and then by loader: each wrapper's name and descriptor. */
    private final Map<String, Map<ClassLoader, Set<String>>> wrappers = new ConcurrentHashMap<>();

    private final MethodHandle setModifiers;

    public ReflectionFilter(JdkInternals internals) {
        super(Internal.FILTER_METHODS, 1, 0);
        Object unsafe = internals.call(Internal.UNSAFE, null);
        Object offset = internals.call(Internal.FIELD_OFFSET, unsafe, Method.class, "modifiers");
        setModifiers =
                MethodHandles.insertArguments(internals.handle(Internal.PUT_INT).bindTo(unsafe), 1, offset);
    }

    /** Call it before the class is defined. */
    void hide(ClassLoader loader, Target wrapper) throws NoSuchMethodException {
        if (wrappers.isEmpty()) {
            // This links the handle here, and not on an application thread. It changes only our own copy of the method.
            markNative(Object.class.getMethod("hashCode"));
            Type.getMethodDescriptor(Object.class.getMethod("hashCode"));
        }
        wrappers.computeIfAbsent(wrapper.type(), type -> Collections.synchronizedMap(new WeakHashMap<>()))
                .computeIfAbsent(loader, key -> ConcurrentHashMap.newKeySet())
                .add(wrapper.name() + wrapper.descriptor());
    }

    @Override
    public Object replace(Object methods, Object declarer, Object unused) {
        Class<?> type = (Class<?>) declarer;
        Map<ClassLoader, Set<String>> byLoader = wrappers.get(type.getName());
        Set<String> wrapped = byLoader == null ? null : byLoader.get(type.getClassLoader());
        if (wrapped == null) {
            return methods;
        }
        List<Method> shown = new ArrayList<>();
        for (Method method : (Method[]) methods) {
            if (wrapped.contains(method.getName() + Type.getMethodDescriptor(method))) {
                markNative(method);
            }
            if (!method.getName().startsWith(Frame.WRAPPED_NATIVE)) {
                shown.add(method);
            }
        }
        return shown.toArray(new Method[0]);
    }

    private void markNative(Method method) {
        try {
            setModifiers.invokeExact((Object) method, method.getModifiers() | Modifier.NATIVE);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
