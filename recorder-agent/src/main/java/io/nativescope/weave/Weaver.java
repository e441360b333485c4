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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** Applies {@link Plan}s to classes as they load, under any class loader. Other classes cost one map lookup. */
public final class Weaver implements ClassFileTransformer {
    private final Coverage coverage;
    private final Mishaps mishaps;
    private final Map<String, List<Plan>> plans = new HashMap<>();

    /** A class cannot gain or lose methods once loaded, so a later transformation must wrap natives as the first did. */
    private final Map<ClassLoader, Set<String>> seenLoading = Collections.synchronizedMap(new WeakHashMap<>());

    public Weaver(Coverage coverage, Mishaps mishaps) {
        this.coverage = coverage;
        this.mishaps = mishaps;
    }

    public void add(Plan plan) {
        for (String type : plan.classes()) {
            plans.computeIfAbsent(type.replace('.', '/'), key -> new ArrayList<>())
                    .add(plan);
        }
    }

    public void install(Instrumentation instrumentation, boolean attached) {
        instrumentation.addTransformer(this, true);
        instrumentation.setNativeMethodPrefix(this, Sites.WRAPPED_NATIVE);
        // Before main only the JDK's classes are loaded, and listing all would make -Xcheck:jni print a warning.
        for (Class<?> loaded : attached ? instrumentation.getAllLoadedClasses() : jdkClasses()) {
            if (plans.containsKey(loaded.getName().replace('.', '/'))) {
                try {
                    instrumentation.retransformClasses(loaded);
                } catch (UnmodifiableClassException | RuntimeException | LinkageError e) {
                    standDown(loaded.getName().replace('.', '/'), e);
                }
            }
        }
    }

    private Class<?>[] jdkClasses() {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : plans.keySet()) {
            if (name.startsWith("java/") || name.startsWith("jdk/")) {
                try {
                    classes.add(Class.forName(name.replace('/', '.'), false, null));
                } catch (ClassNotFoundException notInThisJdk) {
                    // A probe may name classes of several releases.
                }
            }
        }
        return classes.toArray(new Class<?>[0]);
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] original) {
        if (name == null || !plans.containsKey(name)) {
            return null;
        }
        try {
            Set<String> seen = seenLoading.computeIfAbsent(loader, key -> ConcurrentHashMap.newKeySet());
            if (redefined == null) {
                seen.add(name);
            }
            byte[] bytes = original;
            for (Plan plan : plans.get(name)) {
                bytes = weave(bytes, plan, loader, seen.contains(name));
            }
            return bytes;
        } catch (Throwable error) {
            standDown(name, error);
            return null;
        }
    }

    private byte[] weave(byte[] bytes, Plan plan, ClassLoader loader, boolean wrapNatives) {
        ClassReader reader = new ClassReader(bytes);
        if (!plan.recognises(new Shape(reader, wrapNatives))) {
            return bytes;
        }
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        ClassWeaver weaver = new ClassWeaver(plan.reshape(writer), method -> plan.advise(loader, method), wrapNatives);
        reader.accept(weaver, ClassReader.EXPAND_FRAMES);
        if (weaver.missed() > 0) {
            coverage.set(
                    plan.title(),
                    Coverage.Status.PARTLY_WATCHED,
                    "it was loaded before the agent, so " + weaver.missed() + " native methods cannot be seen");
        } else if (weaver.woven() > 0 && plan.isLibrary()) {
            coverage.set(plan.title(), Coverage.Status.WATCHED, "");
        }
        return writer.toByteArray();
    }

    private void standDown(String name, Throwable error) {
        for (Plan plan : plans.get(name)) {
            coverage.set(plan.title(), Coverage.Status.NOT_WATCHED, "cannot weave " + name.replace('/', '.'));
            mishaps.report(plan.title(), error);
        }
    }
}
