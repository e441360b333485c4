package io.nativescope.weave;

import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.util.CheckClassAdapter;

/**
 * Checks woven methods as the JVM will, but without loading a class. Other compilers and agents write code that the weaving
 * may get wrong, and the JVM would answer that with a {@code VerifyError} in the application.
 */
final class Verifier extends ClassVisitor {
    private final Set<String> methods;

    private Verifier(Set<String> methods) {
        super(Opcodes.ASM9, new CheckClassAdapter(new ClassWriter(0), true));
        this.methods = methods;
    }

    /** Throws if one of the methods, each given as its name and descriptor, is not sound. */
    static void check(byte[] classFile, Set<String> methods) {
        new ClassReader(classFile).accept(new Verifier(methods), ClassReader.SKIP_DEBUG);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        return methods.contains(name + descriptor) ? super.visitMethod(access, name, descriptor, null, thrown) : null;
    }
}
