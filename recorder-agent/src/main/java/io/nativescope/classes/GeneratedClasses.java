package io.nativescope.classes;

import io.nativescope.bridge.Hook;
import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.probe.Operand;
import io.nativescope.probe.Target;
import io.nativescope.terms.KindTraits;
import io.nativescope.weave.Advice;
import io.nativescope.weave.Plan;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts the classes that are defined though nobody has asked a loader for them, such as proxies. Like an arena's
 * memory, they are freed only with their loader.
 */
public final class GeneratedClasses extends Plan implements Hook {
    private static final int FRAMES_OF_A_LOAD = 8;
    private static final int CALLS_OF_A_WARM_UP = 20;

    private final CallSampler opener;
    private final HandleSpace space;
    private final Object unsafe;
    private final Method read;
    private final Long offsetOfLocks;

    /** For each type of loader that is not the JDK's, whether it loads classes without taking their locks. */
    private final Map<String, Boolean> loadsUnlocked = new ConcurrentHashMap<>();

    public GeneratedClasses(Ledger ledger, JdkInternals internals) {
        super(Internal.NEW_CLASS.toString(), List.of(Internal.NEW_CLASS.type()));
        Kind kind = ledger.kind(
                "jvm.class",
                "generated class",
                "Generate it once and keep it. A class stays in Metaspace for as long as its loader lives.",
                new KindTraits(KindTraits.Family.CLASS, KindTraits.Unit.HANDLES, false));
        opener = ledger.opener(kind, Internal.NEW_CLASS.type(), "defineClass");
        space = ledger.space();
        // Reflection hides the fields of a class loader.
        unsafe = internals.call(Internal.UNSAFE, null);
        read = internals.method(Internal.GET_REFERENCE);
        offsetOfLocks = (Long) internals.call(Internal.FIELD_OFFSET, unsafe, ClassLoader.class, "parallelLockMap");
        // Reflection makes classes for itself in its first calls, which must not happen in a hook.
        for (int i = 0; i < CALLS_OF_A_WARM_UP; i++) {
            wasAskedFor(ClassLoader.getPlatformClassLoader(), "");
        }
    }

    @Override
    public List<Advice> advise(ClassLoader loader, Target method) {
        if (!method.name().equals(Internal.NEW_CLASS.member())) {
            return List.of();
        }
        Internal.NEW_CLASS.setWoven(true);
        return List.of(
                Advice.called(Advice.Moment.RETURN, this, Operand.NOTHING, Operand.THIS, new Operand.Argument(0)));
    }

    /** The JVM calls that method for each class that is not hidden, unless the boot loader defines it. */
    @Override
    public void called(long number, Object object, Object type) {
        ClassLoader loader = (ClassLoader) object;
        if (!Loaders.isReflections(loader)
                && !wasAskedFor(loader, ((Class<?>) type).getName())
                && !loadsUnlocked(loader)) {
            space.allocate(loader, opener, 0);
        }
    }

    /** A loader takes a lock for each name that it is asked for. Looking for that costs far less than a stack. */
    private boolean wasAskedFor(ClassLoader loader, String name) {
        try {
            return read.invoke(unsafe, loader, offsetOfLocks) instanceof ConcurrentHashMap<?, ?> locks
                    ? locks.containsKey(name)
                    : Thread.holdsLock(loader);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private boolean loadsUnlocked(ClassLoader loader) {
        if (loader.getClass().getClassLoader() == null) {
            return false;
        }
        String type = loader.getClass().getName();
        if (!loadsUnlocked.containsKey(type)) {
            StackTraceElement[] frames = opener.site().frames();
            boolean isLoading = false;
            for (int i = 0; i < Math.min(frames.length, FRAMES_OF_A_LOAD); i++) {
                isLoading |= frames[i].getMethodName().equals("loadClass")
                        || frames[i].getMethodName().equals("findClass");
            }
            loadsUnlocked.put(type, isLoading);
        }
        return loadsUnlocked.get(type);
    }
}
