package io.nativescope.weave;

import io.nativescope.bridge.Hook;
import io.nativescope.bridge.Hooks;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;

/** Gives hooks their numbers, and takes those of a class loader back when it is gone. The hooks are all that keep its bindings. */
final class HookNumbers {
    private final ReferenceQueue<ClassLoader> gone = new ReferenceQueue<>();

    /** Phantom, since a finalizer may still run the loader's code. */
    private final Map<Reference<ClassLoader>, List<Integer>> numbers = new HashMap<>();

    private final Map<ClassLoader, List<Integer>> byLoader = new WeakHashMap<>();

    synchronized int register(Hook hook, ClassLoader loader, Consumer<Throwable> report) {
        for (Reference<?> unloaded = gone.poll(); unloaded != null; unloaded = gone.poll()) {
            numbers.remove(unloaded).forEach(Hooks::unregister);
        }
        if (!byLoader.containsKey(loader)) {
            byLoader.put(loader, new ArrayList<>());
            numbers.put(new PhantomReference<>(loader, gone), byLoader.get(loader));
        }
        int number = Hooks.register(hook, report);
        byLoader.get(loader).add(number);
        return number;
    }
}
