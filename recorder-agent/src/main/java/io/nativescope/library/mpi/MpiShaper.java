package io.nativescope.library.mpi;

import io.nativescope.bridge.Mpi;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Has the binding's classes implement the interfaces in {@link Mpi}. */
final class MpiShaper extends ClassVisitor {
    private static final String POST = "nativescopePost";
    private static final Type OBJECT = Type.getType(Object.class);
    private static final Map<String, List<Class<?>>> INTERFACES = Map.of(
            "mpi/Request", List.of(Mpi.Request.class),
            "mpi/Status", List.of(Mpi.Status.class),
            "mpi/Comm", List.of(Mpi.Comm.class, Mpi.Handle.class),
            "mpi/Datatype", List.of(Mpi.Handle.class),
            "mpi/Win", List.of(Mpi.Handle.class),
            "mpi/File", List.of(Mpi.Handle.class));

    private Type owner;
    private List<Class<?>> added;

    MpiShaper(ClassVisitor next) {
        super(Opcodes.ASM9, next);
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
        owner = Type.getObjectType(name);
        added = INTERFACES.getOrDefault(name, List.of());
        String[] all = Stream.concat(Stream.of(interfaces), added.stream().map(Type::getInternalName))
                .toArray(String[]::new);
        super.visit(version, access, name, signature, parent, all);
    }

    @Override
    public void visitEnd() {
        if (added.contains(Mpi.Handle.class)) {
            getter("nativescopeHandle", "handle", Type.LONG_TYPE);
        }
        // Open MPI gives every finished small send the same handle, so a request is known by its Java object.
        if (added.contains(Mpi.Request.class)) {
            int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC;
            super.visitField(access, POST, OBJECT.getDescriptor(), null, null).visitEnd();
            getter(POST, POST, OBJECT);
            GeneratorAdapter setter = method(POST, Type.getMethodDescriptor(Type.VOID_TYPE, OBJECT));
            setter.loadArg(0);
            setter.putField(owner, POST, OBJECT);
            setter.returnValue();
            setter.endMethod();
        }
        super.visitEnd();
    }

    private void getter(String name, String field, Type type) {
        GeneratorAdapter getter = method(name, Type.getMethodDescriptor(type));
        getter.getField(owner, field, type);
        getter.returnValue();
        getter.endMethod();
    }

    private GeneratorAdapter method(String name, String descriptor) {
        int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC;
        GeneratorAdapter code =
                new GeneratorAdapter(super.visitMethod(access, name, descriptor, null, null), access, name, descriptor);
        code.visitCode();
        code.loadThis();
        return code;
    }
}
