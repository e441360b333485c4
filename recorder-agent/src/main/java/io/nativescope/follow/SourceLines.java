package io.nativescope.follow;

import io.nativescope.weave.ClassFiles;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Where the methods and the lambdas of one class begin. It knows none if the class has no file. */
final class SourceLines extends ClassVisitor {
    private final String type;
    private final Map<String, StackTraceElement> methods = new HashMap<>();
    /** By the class, the name and the descriptor of the method that each stands for. */
    private final Map<List<String>, StackTraceElement> lambdas = new LinkedHashMap<>();

    private String file;

    private SourceLines(String type) {
        super(Opcodes.ASM9);
        this.type = type;
    }

    static SourceLines of(ClassLoader loader, String type) {
        SourceLines lines = new SourceLines(type);
        ClassReader reader = ClassFiles.read(loader, type);
        if (reader != null) {
            reader.accept(lines, ClassReader.SKIP_FRAMES);
        }
        return lines;
    }

    Optional<StackTraceElement> startOf(String method) {
        return Optional.ofNullable(methods.get(method));
    }

    /** The start of its body, if that is in this class, and otherwise the line of the method reference. */
    Optional<StackTraceElement> lambdaThatCalls(Set<List<String>> called) {
        return lambdas.keySet().stream()
                .filter(called::contains)
                .findFirst()
                .map(target -> startOf(target.get(1))
                        .filter(body -> target.get(0).replace('/', '.').equals(type))
                        .orElse(lambdas.get(target)));
    }

    @Override
    public void visitSource(String source, String debug) {
        file = source;
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        return (access & Opcodes.ACC_BRIDGE) != 0 ? null : new Method(name);
    }

    private final class Method extends MethodVisitor {
        private final String name;
        private int line = -1;

        Method(String name) {
            super(Opcodes.ASM9);
            this.name = name;
        }

        @Override
        public void visitLineNumber(int number, Label start) {
            line = number;
            methods.putIfAbsent(name, here());
        }

        @Override
        public void visitInvokeDynamicInsn(String method, String descriptor, Handle bootstrap, Object... arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Handle target) {
                    lambdas.putIfAbsent(List.of(target.getOwner(), target.getName(), target.getDesc()), here());
                }
            }
        }

        private StackTraceElement here() {
            return new StackTraceElement(type, name, file, line);
        }
    }
}
