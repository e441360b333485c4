package io.nativescope.recording;

import io.nativescope.bridge.Jfr;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Shape;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Leaves the choice of the default time zone to the application. The JDK fixes it at its first use, from the property
 * {@code user.timezone} as it is then, and JFR uses it as it starts and for each chunk.
 */
public final class DefaultZone extends Plan {
    private static final String PROPERTY = "user.timezone";

    /** For each call without arguments that would fix the zone, the method of {@link Jfr} that takes its place. */
    private static final Map<String, String> REPLACEMENTS = Map.of(
            "java/util/TimeZone.getDefault", "timeZone",
            "java/time/LocalDateTime.now", "localDateTime",
            "java/time/ZonedDateTime.now", "zonedDateTime");

    private final JdkInternals internals;
    private final boolean wasFixed;
    private final String property = System.getProperty(PROPERTY);
    private final TimeZone atStart;
    private final String propertyOnceFixed;

    /** Make it before JFR starts. */
    public DefaultZone(JdkInternals internals) {
        super("JFR's time zone", List.of(Internal.REPOSITORY.type(), Internal.JFR_METADATA_WRITER.type()));
        this.internals = internals;
        wasFixed = fixedOr(null) != null;
        atStart = fixedOr(TimeZone.getDefault());
        propertyOnceFixed = System.getProperty(PROPERTY, "");
    }

    /** Call it once JFR has been woven. What the application has chosen during an attach stays. */
    public void release() {
        Jfr.useZone(() -> (TimeZone) fixedOr(atStart).clone());
        // This initialises the classes that it needs.
        Jfr.localDateTime();
        if (!wasFixed && fixedOr(null) == atStart) {
            TimeZone.setDefault(null);
            if (property == null) {
                System.getProperties().remove(PROPERTY, propertyOnceFixed);
            } else {
                System.getProperties().replace(PROPERTY, propertyOnceFixed, property);
            }
        }
    }

    private TimeZone fixedOr(TimeZone other) {
        return internals.staticValue(Internal.DEFAULT_ZONE) instanceof TimeZone fixed ? fixed : other;
    }

    @Override
    public ClassVisitor reshape(Shape shape, ClassVisitor next) {
        return new ClassVisitor(Opcodes.ASM9, next) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] thrown) {
                return new MethodVisitor(api, super.visitMethod(access, name, descriptor, signature, thrown)) {
                    @Override
                    public void visitMethodInsn(
                            int opcode, String owner, String name, String descriptor, boolean isInterface) {
                        String replacement = descriptor.startsWith("()") ? REPLACEMENTS.get(owner + '.' + name) : null;
                        if (replacement == null) {
                            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
                        } else {
                            super.visitMethodInsn(
                                    opcode, Type.getInternalName(Jfr.class), replacement, descriptor, false);
                        }
                    }
                };
            }
        };
    }
}
