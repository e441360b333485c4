package io.nativescope.misuse;

import io.nativescope.bridge.Hooks;
import io.nativescope.isolation.AgentErrors;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.lives.Life;
import io.nativescope.probe.Operand;
import io.nativescope.weave.Advice;
import io.nativescope.weave.EntryHook;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Shape;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;

/**
 * A field that is added to the classes whose objects own handles, and that holds the handle's {@link Life}. So a closed
 * object stays known as closed for as long as it can be used, though its address has long been given out again. Reflection
 * does not show the field, and serialization leaves it out.
 */
public final class OwnerField extends EntryHook {
    private static final String NAME = "$nativescope$life";
    private static final int NONE = -1;

    /** The names of the classes that have the field, under some class loader. */
    private static final Set<String> HOLDERS = ConcurrentHashMap.newKeySet();

    private static volatile OwnerField installed;

    /** Whether any class has the field. The definition of that class publishes it. */
    private static boolean used;

    private final Method findOffset;
    private final Object unsafe;
    private final MethodHandle getReference;
    private final MethodHandle putReference;

    /** Constants, so that the compiler turns each call into a plain load or store. */
    private static final class Access extends ClassValue<Holder> {
        static final Access BY_CLASS = new Access();
        static final MethodHandle GET = installed.getReference;
        static final MethodHandle PUT = installed.putReference;

        @Override
        protected Holder computeValue(Class<?> type) {
            return installed.firstHolder(type);
        }
    }

    /** A class that has the field, which this does not keep loaded. */
    static final class Holder extends WeakReference<Class<?>> {
        @Stable
        private final int offset;

        private Holder(Class<?> type, int offset) {
            super(type);
            this.offset = offset;
        }

        @ForceInline
        boolean isClassOf(Object object) {
            Class<?> type = get();
            return type != null && type.isInstance(object);
        }

        /** The object must be of this class. Null if it has no life yet. */
        @ForceInline
        Life lifeOf(Object owner) {
            return (Life) read(owner, offset);
        }

        @ForceInline
        void setLife(Object owner, Life life) {
            write(owner, offset, life);
        }
    }

    private OwnerField(JdkInternals internals, AgentErrors errors) throws ReflectiveOperationException {
        super("jdk.internal.reflect.Reflection", "filterFields", new Operand.Argument(1), errors);
        String name = "jdk.internal.misc.Unsafe";
        unsafe = internals.method(name, "getUnsafe").invoke(null);
        findOffset = internals.method(name, "objectFieldOffset", Class.class, String.class);
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        getReference = lookup.unreflect(internals.method(name, "getReference", Object.class, long.class))
                .bindTo(unsafe);
        putReference = lookup.unreflect(internals.method(name, "putReference", Object.class, long.class, Object.class))
                .bindTo(unsafe);
    }

    /** Returns the plan that hides the field. No class gets one until that is woven. */
    public static Plan install(JdkInternals internals, AgentErrors errors) throws ReflectiveOperationException {
        installed = new OwnerField(internals, errors);
        return installed;
    }

    /** Has a class that is being loaded get the field. Call it on one of the agent's threads. */
    public static ClassVisitor addTo(Shape shape, ClassVisitor next) {
        if (installed == null || !installed.isInPlace() || !shape.isLoading() || shape.hasField(NAME)) {
            return next;
        }
        Sample sample = new Sample();
        // The first use of each handle links it, which must not happen in a hook.
        Holder holder = new Holder(Sample.class, installed.offsetOf(Sample.class, "life"));
        holder.setLife(sample, holder.lifeOf(sample));
        HOLDERS.add(shape.type());
        used = true;
        holderOf(Sample.class);
        return new ClassVisitor(Opcodes.ASM9, next) {
            private boolean isInterface;

            @Override
            public void visit(
                    int version, int access, String name, String signature, String parent, String[] interfaces) {
                isInterface = (access & Opcodes.ACC_INTERFACE) != 0;
                super.visit(version, access, name, signature, parent, interfaces);
            }

            @Override
            public void visitEnd() {
                if (!isInterface) {
                    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC;
                    super.visitField(access, NAME, "Ljava/lang/Object;", null, null)
                            .visitEnd();
                }
                super.visitEnd();
            }
        };
    }

    private static final class Sample {
        Object life;
    }

    @ForceInline
    static boolean isUsed() {
        return used;
    }

    /** Null if the class neither has the field nor inherits it. */
    static Holder holderOf(Class<?> type) {
        return Access.BY_CLASS.get(type);
    }

    @ForceInline
    private static Object read(Object owner, long offset) {
        try {
            return (Object) Access.GET.invokeExact(owner, offset);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @ForceInline
    private static void write(Object owner, long offset, Object value) {
        try {
            Access.PUT.invokeExact(owner, offset, value);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Where a class and its superclass both have the field, only the superclass's is used. */
    private Holder firstHolder(Class<?> start) {
        Holder first = null;
        for (Class<?> type = start; type != null; type = type.getSuperclass()) {
            int offset = HOLDERS.contains(type.getName()) ? offsetOf(type, NAME) : NONE;
            first = offset == NONE ? first : new Holder(type, offset);
        }
        return first;
    }

    private int offsetOf(Class<?> type, String field) {
        try {
            return ((Long) findOffset.invoke(unsafe, type, field)).intValue();
        } catch (ReflectiveOperationException anotherLoadersCopyHasIt) {
            return NONE;
        }
    }

    @Override
    protected Advice advice(Operand hook, Operand fields) {
        return Advice.of(
                Advice.Moment.ENTRY, Hooks.class, "replace", hook, fields, new Operand.Argument(0), Operand.NOTHING);
    }

    @Override
    public Object replace(Object fields, Object declarer, Object unused) {
        if (!HOLDERS.contains(((Class<?>) declarer).getName())) {
            return fields;
        }
        List<Field> shown = new ArrayList<>();
        for (Field field : (Field[]) fields) {
            if (!field.getName().equals(NAME)) {
                shown.add(field);
            }
        }
        return shown.toArray(new Field[0]);
    }
}
