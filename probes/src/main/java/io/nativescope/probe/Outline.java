package io.nativescope.probe;

import java.util.ArrayList;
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
 */
public record Outline(
        String type,
        String parent,
        List<String> interfaces,
        boolean isAbstract,
        Map<String, Type> fields,
        List<Target> methods) {
    List<String> supertypes() {
        return Stream.concat(Stream.of(parent), interfaces.stream()).toList();
    }

    public static Outline of(ClassReader reader) {
        Outline outline = new Outline(
                reader.getClassName().replace('/', '.'),
                Objects.requireNonNullElse(reader.getSuperName(), "").replace('/', '.'),
                Stream.of(reader.getInterfaces())
                        .map(name -> name.replace('/', '.'))
                        .toList(),
                (reader.getAccess() & Opcodes.ACC_ABSTRACT) != 0,
                new LinkedHashMap<>(),
                new ArrayList<>());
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
                        outline.methods.add(new Target(outline.type, access, name, descriptor));
                        return null;
                    }
                },
                ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
        return outline;
    }
}
