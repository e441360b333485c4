package io.nativescope.suggest;

import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Follows values within each Java method: from a native call into a field, and from a field into a native call. */
final class Flows {
    /** Has a value keep its source as it passes through local variables. */
    private static final class Sources extends SourceInterpreter {
        Sources() {
            super(Opcodes.ASM9);
        }

        @Override
        public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
            return value;
        }
    }

    private final Map<String, Native> natives;

    /** {@code natives} are by their {@link #key}. */
    Flows(Map<String, Native> natives) {
        this.natives = natives;
    }

    static String key(String internalName, String method, String descriptor) {
        return internalName + '.' + method + descriptor;
    }

    void follow(ClassNode type, MethodNode method) throws AnalyzerException {
        AbstractInsnNode[] code = method.instructions.toArray();
        if (Stream.of(code).allMatch(instruction -> called(instruction) == null)) {
            return;
        }
        Frame<SourceValue>[] frames = new Analyzer<>(new Sources()).analyze(type.name, method);
        for (int i = 0; i < code.length; i++) {
            if (frames[i] != null && code[i].getOpcode() == Opcodes.PUTFIELD) {
                String field = name((FieldInsnNode) code[i]);
                fromTop(frames[i], 0)
                        .map(this::called)
                        .filter(Objects::nonNull)
                        .forEach(source -> source.storedIn.add(field));
            } else if (frames[i] != null && called(code[i]) != null) {
                noteArguments(called(code[i]), frames[i]);
            }
        }
    }

    private static void noteArguments(Native callee, Frame<SourceValue> frame) {
        Type[] parameters = callee.method.parameters();
        for (int i = 0; i < parameters.length; i++) {
            int index = i;
            fromTop(frame, parameters.length - 1 - i)
                    .filter(source -> source.getOpcode() == Opcodes.GETFIELD)
                    .forEach(source -> callee.takenFrom
                            .computeIfAbsent(index, key -> new TreeSet<>())
                            .add(name((FieldInsnNode) source)));
        }
    }

    private static Stream<AbstractInsnNode> fromTop(Frame<SourceValue> frame, int depth) {
        return frame.getStack(frame.getStackSize() - 1 - depth).insns.stream();
    }

    /** Null unless the instruction calls one of the native methods. */
    private Native called(AbstractInsnNode instruction) {
        return instruction instanceof MethodInsnNode call ? natives.get(key(call.owner, call.name, call.desc)) : null;
    }

    private static String name(FieldInsnNode field) {
        return field.owner.replace('/', '.') + '.' + field.name;
    }
}
