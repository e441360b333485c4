package io.nativescope.weave;

import io.nativescope.isolation.AgentErrors;
import io.nativescope.isolation.AgentThread;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.Worker;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.probe.Target;
import io.nativescope.terms.Frame;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;

/** Applies {@link Plan}s to classes as they load, under any class loader. Other classes cost a few map lookups. */
public final class Weaver implements ClassFileTransformer {
    private static final long PATIENCE_MILLIS = 20_000;

    /** What is remembered of one class, so that a later transformation gives the same result. */
    private static final class Woven {
        /** The plans that saw it load. A class cannot gain or lose methods later, so only these may wrap natives. */
        List<Plan> atLoad = List.of();

        volatile List<Plan> applied = List.of();

        /** Asking a plan again would register its hooks again. */
        final Map<Plan, Map<String, List<Advice>>> advice = new HashMap<>();
    }

    private final Instrumentation instrumentation;
    private final Coverage coverage;
    private final AgentErrors errors;
    private final Worker helper;
    private final HookNumbers hooks = new HookNumbers();

    /** By a class's internal name, or by its package's and {@code /*}. */
    private final Map<String, List<Plan>> plans = new ConcurrentHashMap<>();

    /** The plans that want subtypes, by the start of the names among which those are. */
    private final Map<String, List<Plan>> treePlans = new ConcurrentHashMap<>();

    private final Map<ClassLoader, Map<String, Woven>> classes = Collections.synchronizedMap(new WeakHashMap<>());
    private volatile BiConsumer<String, ProtectionDomain> observer;
    private volatile ReflectionFilter reflection;

    /** Classes are woven on the helper's thread, while the thread that loads them waits. */
    public Weaver(Instrumentation instrumentation, Coverage coverage, AgentErrors errors, Worker helper) {
        this.helper = helper;
        this.instrumentation = instrumentation;
        this.coverage = coverage;
        this.errors = errors;
    }

    public void add(Plan plan) {
        for (String type : plan.classes()) {
            String name = type.replace('.', '/');
            (name.endsWith("+") ? treePlans : plans)
                    .computeIfAbsent(
                            name.endsWith("+") ? name.substring(0, name.lastIndexOf('/') + 1) : name,
                            key -> new CopyOnWriteArrayList<>())
                    .add(plan);
        }
    }

    /** The observer is called for each class before it is woven, and may add plans. */
    public void install(BiConsumer<String, ProtectionDomain> classObserver) {
        observer = classObserver;
        instrumentation.addTransformer(this, true);
        instrumentation.setNativeMethodPrefix(this, Frame.WRAPPED_NATIVE);
    }

    public boolean hasPlanFor(String className) {
        return !plansFor(className.replace('.', '/')).isEmpty();
    }

    /** No class is woven after this. */
    public void uninstall() {
        instrumentation.removeTransformer(this);
    }

    /** Lets plans wrap native methods, for as long as this filter hides that. */
    public void wrapNativesBehind(ReflectionFilter filter) {
        add(filter);
        reflection = filter;
    }

    /** Weaves the classes that were loaded before their plans were added. */
    public void catchUp(boolean attached) {
        // Before main only the JDK's classes are loaded, and listing all would make -Xcheck:jni print a warning.
        Class<?>[] all = attached ? instrumentation.getAllLoadedClasses() : loadJdkClasses();
        for (Class<?> loaded : all) {
            observe(internalName(loaded), loaded.getProtectionDomain());
        }
        List<Class<?>> due = new ArrayList<>();
        for (Class<?> loaded : all) {
            List<Plan> wanted = plansFor(internalName(loaded));
            if (!wanted.isEmpty()
                    && instrumentation.isModifiableClass(loaded)
                    && !wanted.equals(woven(loaded.getClassLoader(), internalName(loaded)).applied)) {
                due.add(loaded);
            }
        }
        if (!due.isEmpty()) {
            retransform(due);
        }
    }

    /** Each call stops the JVM for milliseconds, so all go in one. If the JVM refuses a class, it changes none. */
    private void retransform(List<Class<?>> due) {
        try {
            instrumentation.retransformClasses(due.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException | RuntimeException | LinkageError e) {
            if (due.size() == 1) {
                standDown(due.get(0).getClassLoader(), internalName(due.get(0)), e);
            } else {
                due.forEach(one -> retransform(List.of(one)));
            }
        }
    }

    /** Loads the JDK's classes that have plans, which weaves those that were not loaded yet. */
    public Class<?>[] loadJdkClasses() {
        List<Class<?>> loaded = new ArrayList<>();
        for (String name : plans.keySet()) {
            if (name.startsWith("java/") || name.startsWith("jdk/") || name.startsWith("sun/")) {
                try {
                    loaded.add(Class.forName(name.replace('/', '.'), false, null));
                } catch (ClassNotFoundException ofAnotherRelease) {
                    // What this JDK lacks cannot be called.
                }
            }
        }
        return loaded.toArray(new Class<?>[0]);
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] original) {
        if (name == null) {
            return null;
        }
        observe(name, domain);
        List<Plan> wanted = plansFor(name);
        if (wanted.isEmpty()) {
            return null;
        }
        Weaving weaving = new Weaving(loader, name, wanted, redefined == null, original);
        if (Thread.currentThread() instanceof AgentThread) {
            weaving.run();
        } else if (!helper.runAndWait(weaving, PATIENCE_MILLIS)) {
            helper.submit(weaving::abandon);
            return null;
        }
        return weaving.result;
    }

    /** One transformation of one class. */
    private final class Weaving implements Runnable {
        private final ClassLoader loader;
        private final String name;
        private final List<Plan> wanted;
        private final boolean loading;
        private final byte[] original;

        /** Null if the class stays as it is. */
        private volatile byte[] result;

        Weaving(ClassLoader loader, String name, List<Plan> wanted, boolean loading, byte[] original) {
            this.loader = loader;
            this.name = name;
            this.wanted = wanted;
            this.loading = loading;
            this.original = original;
        }

        @Override
        public void run() {
            try {
                Woven woven = woven(loader, name);
                synchronized (woven) {
                    woven.applied = wanted;
                    if (loading) {
                        woven.atLoad = reflection != null && Internal.FILTER_METHODS.isWoven() ? wanted : List.of();
                    }
                    try {
                        result = weaveAll(woven, true);
                    } catch (RuntimeException unsound) {
                        standDown(loader, name, unsound);
                        // The JVM refuses a retransformation that takes away members, and the members are sound.
                        result = weaveAll(woven, false);
                    }
                }
            } catch (Throwable error) {
                standDown(loader, name, error);
            }
        }

        private byte[] weaveAll(Woven woven, boolean changesCode) throws NoSuchMethodException {
            byte[] bytes = original;
            for (Plan plan : wanted) {
                bytes = weave(bytes, plan, loader, woven, changesCode);
            }
            return bytes == original ? null : bytes;
        }

        /** The class has been defined without the result. */
        void abandon() {
            Woven woven = woven(loader, name);
            synchronized (woven) {
                woven.atLoad = loading ? List.of() : woven.atLoad;
            }
            standDown(loader, name, new TimeoutException("weaving took too long"));
        }
    }

    private void observe(String name, ProtectionDomain domain) {
        try {
            observer.accept(name, domain);
        } catch (Throwable error) {
            errors.report("the search for probes", error);
        }
    }

    private List<Plan> plansFor(String name) {
        List<Plan> named = plans.get(name);
        List<Plan> inPackage =
                plans.get(name.substring(0, name.lastIndexOf('/') + 1).concat("*"));
        if (named == null && inPackage == null && treePlans.isEmpty()) {
            return List.of();
        }
        Set<Plan> all = new LinkedHashSet<>(named == null ? List.of() : named);
        all.addAll(inPackage == null ? List.of() : inPackage);
        for (int end = 0; !treePlans.isEmpty() && end >= 0; end = name.indexOf('/', end + 1)) {
            if (end > 0 || name.indexOf('/') < 0) {
                all.addAll(treePlans.getOrDefault(name.substring(0, end == 0 ? 0 : end + 1), List.of()));
            }
        }
        return List.copyOf(all);
    }

    private byte[] weave(byte[] bytes, Plan plan, ClassLoader loader, Woven woven, boolean changesCode)
            throws NoSuchMethodException {
        boolean wrapNatives = woven.atLoad.contains(plan);
        ClassReader reader = new ClassReader(bytes);
        Shape shape = new Shape(reader, wrapNatives);
        if (!plan.recognises(loader, shape)) {
            return bytes;
        }
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        ClassVisitor shaper = plan.reshape(shape, writer);
        Map<String, List<Advice>> known = woven.advice.computeIfAbsent(plan, key -> new HashMap<>());
        ClassWeaver weaver = new ClassWeaver(
                shaper,
                method -> changesCode || method.isNative() ? advise(plan, loader, method, known) : List.of(),
                wrapNatives);
        reader.accept(weaver, ClassReader.EXPAND_FRAMES);
        boolean isSame = weaver.changed.isEmpty() && weaver.wrapped.isEmpty() && shaper == writer;
        byte[] result = isSame ? bytes : writer.toByteArray();
        // The JVM does not verify the JDK's own classes.
        if (loader != null && !weaver.changed.isEmpty()) {
            Verifier.check(result, weaver.changed);
        }
        for (Target wrapper : weaver.wrapped) {
            reflection.hide(loader, wrapper);
        }
        plan.woven(loader, reader.getClassName().replace('/', '.'), weaver.missed);
        if (!weaver.missed.isEmpty()) {
            coverage.set(
                    plan.title(),
                    Status.PARTLY_WATCHED,
                    "it was loaded before the agent, so its native methods cannot be seen");
        }
        return result;
    }

    private List<Advice> advise(Plan plan, ClassLoader loader, Target method, Map<String, List<Advice>> known) {
        String key = method.name() + method.descriptor();
        Consumer<Throwable> report = error -> errors.report(plan.title(), error);
        List<Advice> advice = known.containsKey(key)
                ? known.get(key)
                : plan.advise(loader, method).stream()
                        .map(each -> each.numbered(hook -> hooks.register(hook, loader, report)))
                        .toList();
        if (!advice.isEmpty()) {
            known.put(key, advice);
        }
        return advice;
    }

    private void standDown(ClassLoader loader, String name, Throwable error) {
        for (Plan plan : plansFor(name)) {
            coverage.set(plan.title(), Status.FAILED, "cannot weave " + name.replace('/', '.'));
            errors.report(plan.title(), error);
            plan.failed(loader);
        }
    }

    private Woven woven(ClassLoader loader, String name) {
        return classes.computeIfAbsent(loader, key -> new ConcurrentHashMap<>())
                .computeIfAbsent(name, key -> new Woven());
    }

    private static String internalName(Class<?> type) {
        return type.getName().replace('.', '/');
    }
}
