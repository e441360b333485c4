package io.nativescope.probe;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * What a class file declares.
 *
 * @param parent the superclass's binary name, or empty
 * @param calls the methods that each of its own calls. Only those of this class have their access flags.
 */
public record Outline(
        String type,
        String parent,
        List<String> interfaces,
        boolean isAbstract,
        Map<String, Type> fields,
        List<Target> methods,
        Map<Target, List<Target>> calls) {
    List<String> supertypes() {
        return Stream.concat(Stream.of(parent), interfaces.stream()).toList();
    }

    /** Leaves {@link #calls} empty, which takes a fraction of the time. */
    public static Outline of(ClassReader reader) {
        return read(reader, ClassReader.SKIP_CODE);
    }

    public static Outline withCalls(ClassReader reader) {
        Outline outline = read(reader, ClassReader.SKIP_FRAMES);
        Map<Target, Target> declared = new HashMap<>();
        outline.methods.forEach(own -> declared.put(new Target(own.type(), 0, own.name(), own.descriptor()), own));
        outline.calls.values().forEach(callees -> callees.replaceAll(callee -> declared.getOrDefault(callee, callee)));
        return outline;
    }

    private static Outline read(ClassReader reader, int skipped) {
        Outline outline = new Outline(
                reader.getClassName().replace('/', '.'),
                Objects.requireNonNullElse(reader.getSuperName(), "").replace('/', '.'),
                Stream.of(reader.getInterfaces())
                        .map(name -> name.replace('/', '.'))
                        .toList(),
                (reader.getAccess() & Opcodes.ACC_ABSTRACT) != 0,
                new LinkedHashMap<>(),
                new ArrayList<>(),
                new HashMap<>());
        reader.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public FieldVisitor visitField(
                            int access, String name, String descriptor, String signature, Object value) {
                        outline.fields.put(name, Type.getType(descriptor));
                        return null;
                    }

                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] thrown) {
                        Target method = new Target(outline.type, access, name, descriptor);
                        outline.methods.add(method);
                        return new MethodVisitor(api) {
                            @Override
                            public void visitMethodInsn(
                                    int opcode, String owner, String callee, String type, boolean isInterface) {
                                outline.calls
                                        .computeIfAbsent(method, key -> new ArrayList<>())
                                        .add(new Target(owner.replace('/', '.'), 0, callee, type));
                            }
                        };
                    }
                },
                skipped | ClassReader.SKIP_DEBUG);
        return outline;
    }
}
