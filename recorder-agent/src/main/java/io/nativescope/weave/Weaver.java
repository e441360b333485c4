package io.nativescope.weave;

import io.nativescope.agent.Mishaps;
import io.nativescope.ledger.Coverage;
import io.nativescope.ledger.Sites;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;

/** Applies {@link Plan}s to classes as they load, under any class loader. Other classes cost a few map lookups. */
public final class Weaver implements ClassFileTransformer {
    private final Instrumentation instrumentation;
    private final Coverage coverage;
    private final Mishaps mishaps;

    /** By a class's internal name, or by its package's and {@code /*}. */
    private final Map<String, List<Plan>> plans = new ConcurrentHashMap<>();

    /**
     * The plans that saw each class load. A class cannot gain or lose methods later, so a later transformation must wrap
     * natives for these and no others.
     */
    private final Map<ClassLoader, Map<String, List<Plan>>> sawLoading =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final Map<ClassLoader, Map<String, List<Plan>>> applied = Collections.synchronizedMap(new WeakHashMap<>());
    private volatile BiConsumer<String, ProtectionDomain> observer;

    public Weaver(Instrumentation instrumentation, Coverage coverage, Mishaps mishaps) {
        this.instrumentation = instrumentation;
        this.coverage = coverage;
        this.mishaps = mishaps;
    }

    public void add(Plan plan) {
        for (String type : plan.classes()) {
            plans.computeIfAbsent(type.replace('.', '/'), key -> new CopyOnWriteArrayList<>())
                    .add(plan);
        }
    }

    /** The observer hears of each class before it is woven, and may add plans. */
    public void install(BiConsumer<String, ProtectionDomain> classObserver) {
        observer = classObserver;
        instrumentation.addTransformer(this, true);
        instrumentation.setNativeMethodPrefix(this, Sites.WRAPPED_NATIVE);
    }

    /** Weaves the classes that were loaded before their plans were added. */
    public void catchUp(boolean attached) {
        // Before main only the JDK's classes are loaded, and listing all would make -Xcheck:jni print a warning.
        Class<?>[] classes = attached ? instrumentation.getAllLoadedClasses() : loadJdkClasses();
        for (Class<?> loaded : classes) {
            observe(internalName(loaded), loaded.getProtectionDomain());
        }
        List<Class<?>> due = new ArrayList<>();
        for (Class<?> loaded : classes) {
            List<Plan> wanted = plansFor(internalName(loaded));
            if (!wanted.isEmpty()
                    && instrumentation.isModifiableClass(loaded)
                    && !wanted.equals(of(applied, loaded.getClassLoader()).get(internalName(loaded)))) {
                due.add(loaded);
            }
        }
        if (!due.isEmpty()) {
            retransform(due);
        }
    }

    /** Each call stops the JVM for milliseconds, so all go in one. If the JVM refuses a class, it changes none. */
    private void retransform(List<Class<?>> classes) {
        try {
            instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException | RuntimeException | LinkageError e) {
            if (classes.size() == 1) {
                standDown(classes.get(0).getClassLoader(), internalName(classes.get(0)), e);
            } else {
                classes.forEach(one -> retransform(List.of(one)));
            }
        }
    }

    /** Loads the JDK's classes that have plans, which weaves those that were not loaded yet. */
    public Class<?>[] loadJdkClasses() {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : plans.keySet()) {
            if (name.startsWith("java/") || name.startsWith("jdk/")) {
                // Null for a class of another release, or of another module than the base.
                classes.add(Class.forName(Object.class.getModule(), name.replace('/', '.')));
            }
        }
        classes.removeIf(Objects::isNull);
        return classes.toArray(new Class<?>[0]);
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
        try {
            of(applied, loader).put(name, wanted);
            if (redefined == null) {
                of(sawLoading, loader).put(name, wanted);
            }
            byte[] bytes = original;
            for (Plan plan : wanted) {
                bytes = weave(
                        bytes,
                        plan,
                        loader,
                        of(sawLoading, loader).getOrDefault(name, List.of()).contains(plan));
            }
            return bytes == original ? null : bytes;
        } catch (Throwable error) {
            standDown(loader, name, error);
            return null;
        }
    }

    private void observe(String name, ProtectionDomain domain) {
        try {
            observer.accept(name, domain);
        } catch (Throwable error) {
            mishaps.report("the search for probes", error);
        }
    }

    private List<Plan> plansFor(String name) {
        List<Plan> named = plans.get(name);
        List<Plan> inPackage =
                plans.get(name.substring(0, name.lastIndexOf('/') + 1).concat("*"));
        if (named == null && inPackage == null) {
            return List.of();
        }
        Set<Plan> all = new LinkedHashSet<>(named == null ? List.of() : named);
        all.addAll(inPackage == null ? List.of() : inPackage);
        return List.copyOf(all);
    }

    private byte[] weave(byte[] bytes, Plan plan, ClassLoader loader, boolean wrapNatives) {
        ClassReader reader = new ClassReader(bytes);
        if (!plan.recognises(loader, new Shape(reader, wrapNatives))) {
            return bytes;
        }
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        ClassVisitor shaper = plan.reshape(writer);
        ClassWeaver weaver = new ClassWeaver(shaper, method -> plan.advise(loader, method), wrapNatives);
        reader.accept(weaver, ClassReader.EXPAND_FRAMES);
        plan.woven(loader, reader.getClassName().replace('/', '.'), weaver.missed());
        if (!weaver.missed().isEmpty()) {
            coverage.set(
                    plan.title(),
                    Coverage.Status.PARTLY_WATCHED,
                    "it was loaded before the agent, so its native methods cannot be seen");
        }
        return weaver.woven() == 0 && shaper == writer ? bytes : writer.toByteArray();
    }

    private void standDown(ClassLoader loader, String name, Throwable error) {
        for (Plan plan : plansFor(name)) {
            coverage.set(plan.title(), Coverage.Status.NOT_WATCHED, "cannot weave " + name.replace('/', '.'));
            mishaps.report(plan.title(), error);
            plan.failed(loader);
        }
    }

    private static Map<String, List<Plan>> of(Map<ClassLoader, Map<String, List<Plan>>> byLoader, ClassLoader loader) {
        return byLoader.computeIfAbsent(loader, key -> new ConcurrentHashMap<>());
    }

    private static String internalName(Class<?> type) {
        return type.getName().replace('.', '/');
    }
}
