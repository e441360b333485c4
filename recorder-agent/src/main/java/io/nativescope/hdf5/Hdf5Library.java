package io.nativescope.hdf5;

import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Asks the library itself about an id. Call it only on a thread that is inside a successful HDF5 call. */
final class Hdf5Library {
    private final WeakReference<ClassLoader> loader;
    private final String type;

    /** Weak, because a method would keep its class loader alive. */
    private WeakReference<Method> question = new WeakReference<>(null);

    Hdf5Library(WeakReference<ClassLoader> loader, String type) {
        this.loader = loader;
        this.type = type;
    }

    boolean isValid(long id) {
        try {
            Method method = question();
            // The old binding has no H5Iis_valid. Its H5Iget_ref throws for an id that has ended.
            return method.getReturnType() == boolean.class
                    ? (boolean) method.invoke(null, id)
                    : (int) method.invoke(null, (int) id) > 0;
        } catch (InvocationTargetException ended) {
            return false;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private Method question() throws ReflectiveOperationException {
        Method method = question.get();
        if (method == null) {
            Class<?> h5 = Class.forName(type, false, loader.get());
            method = type.startsWith("ncsa.")
                    ? h5.getMethod("H5Iget_ref", int.class)
                    : h5.getMethod("H5Iis_valid", long.class);
            question = new WeakReference<>(method);
        }
        return method;
    }
}
