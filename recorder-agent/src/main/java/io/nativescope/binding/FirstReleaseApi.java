package io.nativescope.binding;

import io.nativescope.bridge.Api;
import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import io.nativescope.ledger.ReportedKind;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import io.nativescope.probe.Value;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Shape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/**
 * Connects the API jar of the first release, which knows nothing of {@link Api}. Its two calls are woven, and the ledger
 * of its own that it would start is kept from starting.
 */
public final class FirstReleaseApi implements Plan {
    private static final String HANDLE_KIND = "io.nativescope.api.HandleKind";
    private static final Set<String> SILENCED = Set.of("await", "isCounting", "recordingStateChanged");

    private final AgentContext context;
    private final List<FieldPath> description = new ArrayList<>();
    private final Map<Object, ReportedKind> kinds = new ConcurrentHashMap<>();

    public FirstReleaseApi(AgentContext context) {
        this.context = context;
        for (String field : List.of("type", "name", "noun", "advice")) {
            description.add(FieldPath.of(new Value(Operand.THIS, List.of(field)), context.internals(), false));
        }
    }

    @Override
    public String title() {
        return "the API";
    }

    @Override
    public Collection<String> classes() {
        return List.of(HANDLE_KIND, "io.nativescope.ledger.Host", "io.nativescope.ledger.Host$Standalone");
    }

    @Override
    public boolean recognises(ClassLoader loader, Shape shape) {
        return !shape.type().equals(HANDLE_KIND) || shape.hasField("opener");
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        boolean opens = method.name().equals("opened") && method.parameters().length == 3;
        if (!opens && !method.name().equals("closed")) {
            return List.of();
        }
        return List.of(Advice.of(
                Advice.Moment.ENTRY,
                Hooks.class,
                "calledWithDetails",
                Advice.hook(new Call(opens)),
                new Operand.Argument(0),
                Operand.THIS,
                Operand.NOTHING,
                opens ? new Operand.Argument(1) : Operand.NOTHING,
                Operand.NOTHING,
                opens ? new Operand.Argument(2) : Operand.NOTHING,
                Operand.NOTHING));
    }

    @Override
    public ClassVisitor reshape(Shape shape, ClassVisitor next) {
        return new ClassVisitor(Opcodes.ASM9, next) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, descriptor, signature, thrown);
                if (!SILENCED.contains(name)) {
                    return method;
                }
                GeneratorAdapter code = new GeneratorAdapter(method, access, name, descriptor);
                code.visitCode();
                if (Type.getReturnType(descriptor) == Type.BOOLEAN_TYPE) {
                    code.push(false);
                }
                code.returnValue();
                code.endMethod();
                return null;
            }
        };
    }

    private ReportedKind kindOf(Object handleKind) throws IllegalAccessException {
        ReportedKind kind = kinds.get(FieldPath.read(description.get(1), handleKind));
        if (kind == null) {
            String[] words = new String[description.size()];
            for (int i = 0; i < words.length; i++) {
                words[i] = (String) FieldPath.read(description.get(i), handleKind);
            }
            kinds.putIfAbsent(words[1], new ReportedKind(context.ledger(), words[0], words[1], words[2], words[3]));
            kind = kinds.get(words[1]);
        }
        return kind;
    }

    private final class Call implements Hook {
        private final boolean opens;

        Call(boolean opens) {
            this.opens = opens;
        }

        @Override
        public void calledWithDetails(
                long handle, Object handleKind, long result, Object label, Object owner, long bytes, Object sized) {
            try {
                if (opens) {
                    kindOf(handleKind).opened(handle, (String) label, bytes);
                } else {
                    kindOf(handleKind).closed(handle);
                }
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void failed(Throwable error) {
            kinds.values().forEach(ReportedKind::forget);
            context.errors().report(title(), error);
        }
    }
}
