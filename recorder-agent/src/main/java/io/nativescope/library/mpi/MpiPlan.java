package io.nativescope.library.mpi;

import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Mpi;
import io.nativescope.jit.ForceInline;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Advice.Moment;
import io.nativescope.weave.Plan;
import io.nativescope.weave.Shape;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Type;

/** What to weave into Open MPI's Java bindings for requests. Their other objects are ordinary handles, in a probe. */
final class MpiPlan extends Plan {
    static final String TITLE = "MPI";

    private static final String MPI = "mpi.MPI";
    private static final Set<String> REQUEST_TYPES = Set.of("mpi.Request", "mpi.Prequest");

    private final Plan handles;
    private final Coverage coverage;
    private final Supplier<Requests> maker;
    private Requests requests;
    /** The class loaders whose package {@code mpi} is another library's. */
    private final Set<ClassLoader> foreigners = Collections.newSetFromMap(new WeakHashMap<>());

    /** {@code maker} is called only when MPI loads. */
    MpiPlan(Plan handles, Coverage coverage, Supplier<Requests> maker) {
        super(
                TITLE,
                Stream.concat(
                                handles.classes().stream(),
                                Stream.of(MPI, "mpi.Request", "mpi.Prequest", "mpi.Status", "mpi.Message"))
                        .distinct()
                        .toList());
        this.handles = handles;
        this.coverage = coverage;
        this.maker = maker;
    }

    /** MPJ Express has another API under the same names. */
    @Override
    public synchronized boolean recognises(ClassLoader loader, Shape shape) {
        boolean foreign = foreigners.contains(loader) || shape.type().equals(MPI) && !shape.hasField("nativeOrder");
        // Any class may load first. One that inherits the field has nothing that MPJ's namesake could be taken for.
        String mark = shape.type().equals("mpi.Status") ? "data" : "handle";
        boolean derived = shape.type().matches("mpi\\.(MPI|Prequest|\\w+[cC]omm)");
        boolean openMpi = !foreign && (derived || shape.hasField(mark));
        if (!openMpi) {
            foreigners.add(loader);
        }
        if (!shape.isLoading()) {
            coverage.set(TITLE, Status.NOT_WATCHED, "it was loaded before the agent");
        } else if (!openMpi) {
            coverage.set(TITLE, Status.NOT_WATCHED, "these are not Open MPI's bindings; MPJ Express is not supported");
        }
        return openMpi && shape.isLoading();
    }

    @Override
    public ClassVisitor reshape(Shape shape, ClassVisitor next) {
        return new MpiShaper(next);
    }

    @Override
    public synchronized List<Advice> advise(ClassLoader loader, Target method) {
        if (requests == null) {
            requests = maker.get();
            coverage.set(TITLE, Status.WATCHED, "");
        }
        // Each public method has a private native of the same name behind it.
        boolean isProbed = method.isPublic() || method.name().equals(MpiBinding.USE_OP);
        List<Advice> advice = new ArrayList<>(isProbed ? handles.advise(loader, method) : List.of());
        if (method.type().equals(MPI)) {
            adviseLibrary(new WeakReference<>(loader), method, advice);
        } else if (method.isPublic()
                && REQUEST_TYPES.contains(method.type())
                && !method.name().equals("<init>")) {
            adviseRequest(method, advice);
        } else if (method.isPublic() && isPost(method)) {
            Operation operation = new Operation(method, requests.opener(method));
            advice.add(Advice.of(
                    Moment.RETURN, Mpi.class, "posted", requests.new Poster(operation), operation.operands()));
        } else if (method.isPublic() && method.type().equals("mpi.Win")) {
            adviseWindow(method, advice);
        }
        return advice;
    }

    /** Going by the result's type leaves no request-returning method out. */
    private static boolean isPost(Target method) {
        return REQUEST_TYPES.contains(method.result().getClassName())
                        && !method.name().equals("getRequest")
                || method.name().equals("iDup");
    }

    private void adviseLibrary(WeakReference<ClassLoader> loader, Target method, List<Advice> advice) {
        Requests made = requests;
        switch (method.name()) {
            case "check" -> advice.add(call(Moment.ENTRY, none -> made.collectedBuffers.beforeCall(), Operand.NOTHING));
            case "Init", "InitThread" ->
                advice.add(call(Moment.RETURN, none -> made.initialised(loader.get()), Operand.NOTHING));
            case "Finalize" -> advice.add(call(Moment.RETURN, none -> made.posts.finalise(), Operand.NOTHING));
            default -> {}
        }
    }

    private void adviseRequest(Target method, List<Advice> advice) {
        String name = method.name();
        Operand subject = method.isStatic() ? new Operand.Argument(0) : Operand.THIS;
        if (name.startsWith("wait") || name.startsWith("test") || name.equals("getStatus")) {
            Completion completion = new Completion(requests, method);
            Operand result = method.result().getSort() == Type.VOID ? Operand.NOTHING : Operand.RESULT;
            advice.add(call(Moment.ENTRY, completion::begin, subject));
            advice.add(Advice.called(Moment.RETURN, completion, result, subject, result));
            advice.add(Advice.threw(completion, Operand.NOTHING, subject));
        } else if (name.startsWith("start")) {
            advice.add(call(Moment.RETURN, object -> PendingRequest.each(object, requests::start), subject));
        } else if (name.equals("cancel")) {
            advice.add(
                    call(Moment.RETURN, object -> PendingRequest.each(object, post -> post.cancelled = true), subject));
        } else if (name.equals("free")) {
            advice.add(call(Moment.RETURN, object -> PendingRequest.each(object, requests::free), subject));
        }
    }

    /** The constructor that takes its buffer later in the list has MPI allocate the memory. */
    private void adviseWindow(Target method, List<Advice> advice) {
        WindowBuffers windows = requests.windows;
        boolean takesBuffer = method.descriptor().startsWith("(Ljava/nio/Buffer;");
        if (takesBuffer && method.name().matches("<init>|attach")) {
            CallSampler opener = windows.opener(method);
            advice.add(call(Moment.RETURN, (window, buffer) -> windows.expose(window, buffer, opener)));
        } else if (takesBuffer && method.name().equals("detach")) {
            advice.add(call(Moment.ENTRY, windows::detach));
        } else if (method.name().equals("free")) {
            advice.add(call(Moment.ENTRY, windows::free, Operand.THIS));
        }
    }

    /** Acts on {@code this} and the first argument. */
    private Advice call(Moment moment, BiConsumer<Object, Object> action) {
        return Advice.called(moment, hook(action), Operand.NOTHING, Operand.THIS, new Operand.Argument(0));
    }

    private Advice call(Moment moment, Consumer<Object> action, Operand subject) {
        return Advice.called(moment, hook((object, none) -> action.accept(object)), Operand.NOTHING, subject);
    }

    private Hook hook(BiConsumer<Object, Object> action) {
        return new Action(action, requests);
    }

    /** A record, so that the compiler takes its fields for constants. */
    private record Action(BiConsumer<Object, Object> action, Requests requests) implements Hook {
        @Override
        @ForceInline
        public void called(long number, Object object, Object detail) {
            action.accept(object, detail);
        }

        @Override
        public void missed(int calls) {
            requests.missed(calls);
        }
    }
}
