package io.nativescope.probe;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** A method that may be woven. {@code type} is its class's binary name. */
public record Target(String type, int access, String name, String descriptor) {
    public boolean isNative() {
        return (access & Opcodes.ACC_NATIVE) != 0;
    }

    /** A bridge only calls the real method, which is woven itself. */
    public boolean isWeavable() {
        return (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_BRIDGE)) == 0;
    }

    public boolean isStatic() {
        return (access & Opcodes.ACC_STATIC) != 0;
    }

    public boolean isPublic() {
        return (access & Opcodes.ACC_PUBLIC) != 0;
    }

    public Type[] parameters() {
        return Type.getArgumentTypes(descriptor);
    }

    public Type result() {
        return Type.getReturnType(descriptor);
    }
}
