package io.nativescope.misuse;

import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.jit.DontInline;
import io.nativescope.jit.ForceInline;
import io.nativescope.jit.Stable;
import io.nativescope.ledger.table.Handle;
import io.nativescope.probe.Target;
import io.nativescope.probe.Value;
import io.nativescope.weave.EntryHook;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Shape;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A field that is added to the classes whose objects own handles, and that holds the handle's record. So a closed
 * object stays known as closed for as long as it can be used, though its address has long been given out again. Reflection
 * does not show the field, and serialization leaves it out.
 */
public final class OwnerField extends EntryHook {
    private static final String NAME = "$nativescope$handle";
    private static final int NONE = -1;

    /** The names of the classes that have the field, under some class loader. */
    private static final Set<String> HOLDERS = ConcurrentHashMap.newKeySet();

    private static volatile OwnerField installed;

    private final Method findOffset;
    private final Object unsafe;
    private final MethodHandle getReference;
    private final MethodHandle putReference;

    /** Where a class has the field, and the names of the classes from it up to the one that declares the field. */
    private record Layout(int offset, Set<String> classes) {}

    /** The field's value in an object that can be cloned. A clone gets it too, and may then take a handle of its own. */
    private record Marked(Handle handle, int ownersHash) {}

    /** Constants, so that the compiler turns each call into a plain load or store. */
    private static final class Layouts extends ClassValue<Layout> {
        static final Layouts BY_CLASS = new Layouts();
        static final MethodHandle GET = installed.getReference;
        static final MethodHandle PUT = installed.putReference;

        @Override
        protected Layout computeValue(Class<?> type) {
            return installed.layoutOf(type);
        }
    }

    /** Reads and writes the field in the objects that are one value of a woven method. */
    public static final class Access {
        private final String declaredType;

        /** 0 until the declared type is known to have the field. From then on, no object's class needs looking up. */
        @Stable
        private int offset;

        private Access(String declaredType) {
            this.declaredType = declaredType;
        }

        /** Null if the object is null, lacks the field or has no handle yet. */
        @ForceInline
        public Handle get(Object owner) {
            int at = owner == null ? NONE : offset != 0 ? offset : lookUp(owner);
            try {
                Object value = at == NONE ? null : (Object) Layouts.GET.invokeExact(owner, (long) at);
                if (value instanceof Marked marked) {
                    return marked.ownersHash() == System.identityHashCode(owner) ? marked.handle() : null;
                }
                return (Handle) value;
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        }

        /** Returns whether the object has the field. */
        @ForceInline
        public boolean set(Object owner, Handle handle) {
            int at = offset != 0 ? offset : lookUp(owner);
            try {
                if (at != NONE) {
                    Object value =
                            owner instanceof Cloneable ? new Marked(handle, System.identityHashCode(owner)) : handle;
                    Layouts.PUT.invokeExact(owner, (long) at, value);
                }
                return at != NONE;
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        }

        @DontInline
        private int lookUp(Object owner) {
            Layout layout = HOLDERS.isEmpty() ? null : Layouts.BY_CLASS.get(owner.getClass());
            if (layout != null && layout.classes().contains(declaredType)) {
                offset = layout.offset();
            }
            return layout == null ? NONE : layout.offset();
        }
    }

    private OwnerField(JdkInternals internals) {
        super(Internal.FILTER_FIELDS, 1, 0);
        unsafe = internals.call(Internal.UNSAFE, null);
        findOffset = internals.method(Internal.FIELD_OFFSET);
        getReference = internals.handle(Internal.GET_REFERENCE).bindTo(unsafe);
        putReference = internals.handle(Internal.PUT_REFERENCE).bindTo(unsafe);
    }

    /** Returns the way to the field in the objects that are this value of a method. */
    public static Access in(Value value, Target method) {
        Type type = value.isNone() || !value.fields().isEmpty() ? null : value.type(method);
        return new Access(type == null ? "" : type.getClassName());
    }

    /** Returns the plan that hides the field. No class gets one until that is woven. */
    public static Plan install(JdkInternals internals) {
        installed = new OwnerField(internals);
        return installed;
    }

    /** Has a class that is being loaded get the field. Call it on one of the agent's threads. */
    public static ClassVisitor addTo(Shape shape, ClassVisitor next) {
        if (installed == null || !Internal.FILTER_FIELDS.isWoven() || !shape.isLoading() || shape.hasField(NAME)) {
            return next;
        }
        HOLDERS.add(shape.type());
        // The first use of each handle links it, which must not happen in a hook.
        Sample sample = new Sample();
        Access access = new Access("");
        access.lookUp(sample);
        access.offset = installed.offsetOf(Sample.class, "handle");
        access.set(sample, access.get(sample));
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

    private static final class Sample implements Cloneable {
        Object handle;
    }

    /** Where a class and its superclass both have the field, only the superclass's is used. Null if none has it. */
    private Layout layoutOf(Class<?> start) {
        Set<String> classes = new HashSet<>();
        Layout layout = null;
        for (Class<?> type = start; type != null; type = type.getSuperclass()) {
            classes.add(type.getName());
            int offset = HOLDERS.contains(type.getName()) ? offsetOf(type, NAME) : NONE;
            layout = offset == NONE ? layout : new Layout(offset, new HashSet<>(classes));
        }
        return layout;
    }

    private int offsetOf(Class<?> type, String field) {
        try {
            return ((Long) findOffset.invoke(unsafe, type, field)).intValue();
        } catch (ReflectiveOperationException anotherLoadersCopyHasIt) {
            return NONE;
        }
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
