package io.nativescope.weave;

import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Opcodes;

/** A first look at a class, to tell a library from another that uses the same names. */
public final class Shape extends ClassVisitor {
    private final boolean loading;
    private final String type;
    private final Map<String, String> fields = new HashMap<>();

    Shape(ClassReader reader, boolean loading) {
        super(Opcodes.ASM9);
        this.loading = loading;
        type = reader.getClassName().replace('/', '.');
        reader.accept(this, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    }

    public String type() {
        return type;
    }

    /** Whether the agent saw the class load, and so can add to it. */
    public boolean isLoading() {
        return loading;
    }

    /** The descriptors of the fields that the class declares, by name. */
    public Map<String, String> fields() {
        return fields;
    }

    @Override
    public FieldVisitor visitField(int access, String name, String descriptor, String signature, Object value) {
        fields.put(name, descriptor);
        return null;
    }
}
