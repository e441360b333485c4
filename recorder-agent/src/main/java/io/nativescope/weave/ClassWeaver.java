package io.nativescope.weave;

import io.nativescope.probe.Target;
import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Weaves one class. A native method has no body, so it is renamed, and a Java method that calls it takes its place. */
final class ClassWeaver extends ClassVisitor {
    private final Function<Target, List<Advice>> plan;
    private final boolean wrapNatives;
    private String owner;
    private boolean hasFrames;

    /** The name and descriptor of each Java method that has been given advice. */
    final Set<String> changed = new HashSet<>();

    /** The native methods that had advice and could not be wrapped. */
    final List<Target> missed = new ArrayList<>();

    final List<Target> wrapped = new ArrayList<>();

    ClassWeaver(ClassVisitor next, Function<Target, List<Advice>> plan, boolean wrapNatives) {
        super(Opcodes.ASM9, next);
        this.plan = plan;
        this.wrapNatives = wrapNatives;
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
        owner = name;
        hasFrames = (version & 0xFFFF) >= Opcodes.V1_6;
        super.visit(version, access, name, signature, parent, interfaces);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        Target target = new Target(owner.replace('/', '.'), access, name, descriptor);
        // An earlier plan may have renamed a native method, and the JVM could not link one that is renamed twice.
        List<Advice> advice =
                target.isWeavable() && !name.startsWith(Frame.WRAPPED_NATIVE) ? plan.apply(target) : List.of();
        if (advice.isEmpty() || target.isNative() && !wrapNatives) {
            if (!advice.isEmpty()) {
                missed.add(target);
            }
            return super.visitMethod(access, name, descriptor, signature, thrown);
        }
        if (!target.isNative()) {
            changed.add(name + descriptor);
        }
        MethodVisitor next = super.visitMethod(access & ~Opcodes.ACC_NATIVE, name, descriptor, signature, thrown);
        MethodVisitor weaver = new MethodWeaver(next, target, advice, hasFrames);
        return target.isNative() ? wrap(target, weaver) : weaver;
    }

    private MethodVisitor wrap(Target target, MethodVisitor wrapper) {
        wrapped.add(target);
        String renamed = Frame.WRAPPED_NATIVE + target.name();
        int access =
                Opcodes.ACC_PRIVATE | Opcodes.ACC_NATIVE | Opcodes.ACC_SYNTHETIC | target.access() & Opcodes.ACC_STATIC;
        super.visitMethod(access, renamed, target.descriptor(), null, null).visitEnd();
        // The wrapper takes the native method's annotations, which come before its end.
        return new MethodVisitor(api, wrapper) {
            @Override
            public void visitEnd() {
                GeneratorAdapter code = new GeneratorAdapter(wrapper, access, renamed, target.descriptor());
                code.visitCode();
                if (!target.isStatic()) {
                    code.loadThis();
                }
                code.loadArgs();
                int invoke = target.isStatic() ? Opcodes.INVOKESTATIC : Opcodes.INVOKESPECIAL;
                code.visitMethodInsn(invoke, owner, renamed, target.descriptor(), false);
                code.returnValue();
                code.endMethod();
            }
        };
    }
}
