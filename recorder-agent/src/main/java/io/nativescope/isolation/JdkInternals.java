package io.nativescope.isolation;

import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.output.ThisJvm;
import io.nativescope.ledger.table.Cleaners;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Reaches and checks the {@link Internal}s. Packages are opened to the agent alone. */
public final class JdkInternals {
    private final Instrumentation instrumentation;
    private final Map<Internal, Optional<AnnotatedElement>> found = new ConcurrentHashMap<>();

    public JdkInternals(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    /** Records each internal that this JDK lacks. Call it once the JDK's classes have been woven. */
    public void check(Coverage coverage) {
        for (Internal each : Internal.values()) {
            boolean isExpected = each.use != Internal.Use.OPTIONAL
                    && Runtime.version().feature() >= each.sinceJdk
                    && (each != Internal.MBEAN_SERVER || ThisJvm.hasManagement());
            if (isExpected && !(each.sort == Internal.Sort.WOVEN ? each.isWoven() : has(each))) {
                coverage.set(
                        each.use.subject,
                        each.use.vital ? Status.FAILED : Status.NOT_WATCHED,
                        "this JDK has no " + each);
            }
        }
        if (!Cleaners.areKnown()) {
            coverage.set("handles that are left to cleaners", Status.FAILED, "this JDK has other threads for them");
        }
    }

    public boolean has(Internal internal) {
        return find(internal).isPresent();
    }

    /** The value of a static field, or null if the JDK lacks it. */
    public Object staticValue(Internal field) {
        return has(field) ? get(field, null) : null;
    }

    /** This and the following throw an {@code IllegalStateException} if the JDK lacks the internal. */
    public Field field(Internal field) {
        return (Field) member(field);
    }

    public Class<?> type(Internal type) {
        return (Class<?>) member(type);
    }

    public Method method(Internal method) {
        return (Method) member(method);
    }

    /** Calls a method, or reads a field. */
    public MethodHandle handle(Internal member) {
        return reflect(() -> member.sort == Internal.Sort.FIELD
                ? MethodHandles.lookup().unreflectGetter(field(member))
                : MethodHandles.lookup().unreflect(method(member)));
    }

    /** {@code holder} is null for a static field. */
    public Object get(Internal field, Object holder) {
        return reflect(() -> field(field).get(holder));
    }

    public Object call(Internal method, Object target, Object... arguments) {
        return reflect(() -> method(method).invoke(target, arguments));
    }

    public long sizeOf(Object object) {
        return instrumentation.getObjectSize(object);
    }

    /** Makes a field of any class accessible. */
    public Field open(Field field) {
        openPackageOf(field.getDeclaringClass());
        field.setAccessible(true);
        return field;
    }

    /** The JVM's options, wherever they came from. The public way needs java.management, and is slow to start. */
    public List<String> jvmArguments() {
        // A JVM that was given none has null for them.
        Object arguments = has(Internal.JVM_ARGUMENTS) ? call(Internal.JVM_ARGUMENTS, null) : null;
        return arguments == null ? List.of() : List.of((String[]) arguments);
    }

    /** Something that may fail in the ways that reflection does. */
    public interface Reflection<T> {
        T run() throws ReflectiveOperationException;
    }

    public static <T> T reflect(Reflection<T> reflection) {
        try {
            return reflection.run();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private AnnotatedElement member(Internal internal) {
        AnnotatedElement member = find(internal).orElse(null);
        if (member == null) {
            throw new IllegalStateException("this JDK has no " + internal);
        }
        if (member instanceof AccessibleObject object && object instanceof Member declared) {
            openPackageOf(declared.getDeclaringClass());
            object.setAccessible(true);
        }
        return member;
    }

    private Optional<AnnotatedElement> find(Internal internal) {
        if (!found.containsKey(internal)) {
            found.put(internal, Optional.ofNullable(lookUp(internal)));
        }
        return found.get(internal);
    }

    private static AnnotatedElement lookUp(Internal internal) {
        try {
            Class<?> type = Class.forName(internal.type(), false, null);
            if (internal.sort != Internal.Sort.METHOD) {
                return internal.sort == Internal.Sort.FIELD ? type.getDeclaredField(internal.member()) : type;
            }
            if (internal.parameters != null) {
                return type.getDeclaredMethod(internal.member(), internal.parameters);
            }
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(internal.member())) {
                    return method;
                }
            }
            return null;
        } catch (ReflectiveOperationException missing) {
            return null;
        }
    }

    private void openPackageOf(Class<?> type) {
        Module agent = JdkInternals.class.getModule();
        if (!type.getModule().isOpen(type.getPackageName(), agent)) {
            Map<String, Set<Module>> opens = Map.of(type.getPackageName(), Set.of(agent));
            instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        }
    }

    /** Runs an action with the agent's own permissions, on a thread whose code may have none. */
    @SuppressWarnings("removal")
    public static <T> T privileged(PrivilegedAction<T> action) {
        return System.getSecurityManager() == null ? action.run() : AccessController.doPrivileged(action);
    }
}
