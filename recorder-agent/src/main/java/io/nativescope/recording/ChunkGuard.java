package io.nativescope.recording;

import io.nativescope.bridge.Jfr;
import io.nativescope.bridge.NoChunkException;
import io.nativescope.isolation.Internal;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Shape;
import java.util.List;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Keeps JFR from aborting the JVM when it cannot make the file for a new chunk, as when the process is out of file
 * descriptors. A rotation is then left out, and the current chunk goes on. The start or stop of a recording gets an
 * exception.
 */
final class ChunkGuard extends Plan {
    private static final String NO_CHUNK = Type.getInternalName(NoChunkException.class);
    private static final String JFR = Type.getInternalName(Jfr.class);

    private volatile boolean abortRemoved;
    private volatile boolean rotationGuarded;
    private volatile boolean failed;

    ChunkGuard() {
        super(
                "JFR's chunks",
                List.of(Internal.NEW_CHUNK.type(), Internal.ROTATION.type(), Internal.OLD_OBJECTS.type()));
    }

    /** A rotation is safe only with both changes. */
    private void noteChange() {
        Internal.ROTATION.setWoven(abortRemoved && rotationGuarded && !failed);
    }

    @Override
    public void failed(ClassLoader loader) {
        failed = true;
        noteChange();
    }

    @Override
    public ClassVisitor reshape(Shape shape, ClassVisitor next) {
        return new ClassVisitor(Opcodes.ASM9, next) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, descriptor, signature, thrown);
                if (name.equals(Internal.NEW_CHUNK.member())) {
                    return new ThrowInPlaceOfAbort(method);
                }
                if (name.equals(Internal.ROTATION.member()) && descriptor.equals("()V")) {
                    return new ReturnWithoutChunk(method);
                }
                return name.equals("isEnabled") && shape.type().equals(Internal.OLD_OBJECTS.type())
                        ? new OncePerChunk(method)
                        : method;
            }
        };
    }

    private final class ThrowInPlaceOfAbort extends MethodVisitor {
        ThrowInPlaceOfAbort(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            if (!name.equals("abort") || !descriptor.equals("(Ljava/lang/String;)V")) {
                super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
                return;
            }
            super.visitMethodInsn(Opcodes.INVOKESTATIC, JFR, "noChunk", descriptor, false);
            if (opcode != Opcodes.INVOKESTATIC) {
                super.visitInsn(Opcodes.POP);
            }
            abortRemoved = true;
            noteChange();
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.ARETURN) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, JFR, "madeChunk", "()V", false);
            }
            super.visitInsn(opcode);
        }
    }

    private static final class OncePerChunk extends MethodVisitor {
        OncePerChunk(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.IRETURN) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, JFR, "mayWriteOldObjects", "(Z)Z", false);
            }
            super.visitInsn(opcode);
        }
    }

    /** The new chunk is the first thing that a rotation makes, so nothing has changed when that fails. */
    private final class ReturnWithoutChunk extends MethodVisitor {
        private final Label start = new Label();

        ReturnWithoutChunk(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            super.visitLabel(start);
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
            Label handler = new Label();
            super.visitLabel(handler);
            super.visitTryCatchBlock(start, handler, handler, NO_CHUNK);
            super.visitFrame(Opcodes.F_NEW, 0, new Object[0], 1, new Object[] {NO_CHUNK});
            super.visitInsn(Opcodes.RETURN);
            super.visitMaxs(maxStack, maxLocals);
            rotationGuarded = true;
            noteChange();
        }
    }
}
