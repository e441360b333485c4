package io.nativescope.library.hdf5;

import io.nativescope.isolation.JdkInternals;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Asks the library itself about an id. Call it only on a thread that is in an HDF5 call, since it clears HDF5's errors. */
final class Hdf5Library {
    static final int CLOSE_STRONG = 3;

    private final WeakReference<ClassLoader> loader;
    private final String type;

    /** The old binding has int ids. */
    private final boolean isOld;

    /** Weak, because a method would keep its class loader alive. */
    private final Map<String, WeakReference<Method>> methods = new ConcurrentHashMap<>();

    Hdf5Library(WeakReference<ClassLoader> loader, String type) {
        this.loader = loader;
        // jextract spreads the functions over a chain of classes, of which this one inherits them all.
        this.type = type.startsWith("org.hdfgroup.javahdf5.") ? "org.hdfgroup.javahdf5.hdf5_h" : type;
        isOld = type.startsWith("ncsa.");
    }

    boolean isValid(long id) {
        try {
            // The old binding has no H5Iis_valid. Its H5Iget_ref throws for an id that has ended.
            Object answer = call(isOld ? "H5Iget_ref" : "H5Iis_valid", id);
            return answer instanceof Integer number ? number > 0 : (boolean) answer;
        } catch (InvocationTargetException ended) {
            return false;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Whether closing a file is known to leave its objects open. It calls the bare natives, which are not woven. */
    boolean closesWeakly(long file) {
        try {
            long settings = ((Number) call("_H5Fget_access_plist", file)).longValue();
            try {
                return (int) call("H5Pget_fclose_degree", settings) != CLOSE_STRONG;
            } finally {
                call("_H5Pclose", settings);
            }
        } catch (ReflectiveOperationException unknown) {
            return false;
        }
    }

    /** Has HDF5 free its memory at once, and not keep it in lists for whichever call comes next. */
    void stopKeepingFreeLists() {
        try {
            Class<?>[] limits = {int.class, int.class, int.class, int.class, int.class, int.class};
            Class.forName(type, false, loader.get())
                    .getMethod("H5set_free_list_limits", limits)
                    .invoke(null, 0, 0, 0, 0, 0, 0);
        } catch (ReflectiveOperationException notInThisBinding) {
            // Its leaks are still found, at a less exact line.
        }
    }

    private Object call(String name, long id) throws ReflectiveOperationException {
        WeakReference<Method> known = methods.get(name);
        Method method = known == null ? null : known.get();
        if (method == null) {
            method = JdkInternals.privileged(() -> find(name));
            if (method == null) {
                throw new NoSuchMethodException(name);
            }
            methods.put(name, new WeakReference<>(method));
        }
        return isOld ? method.invoke(null, (int) id) : method.invoke(null, id);
    }

    private Method find(String name) {
        try {
            Class<?> owner = Class.forName(type, false, loader.get());
            Class<?> id = isOld ? int.class : long.class;
            Method method = name.startsWith("_") ? owner.getDeclaredMethod(name, id) : owner.getMethod(name, id);
            method.setAccessible(true);
            return method;
        } catch (ReflectiveOperationException missing) {
            return null;
        }
    }
}
