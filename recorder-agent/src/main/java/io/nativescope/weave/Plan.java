package io.nativescope.weave;

import io.nativescope.probe.Target;
import java.util.Collection;
import java.util.List;
import org.objectweb.asm.ClassVisitor;

/** Says what to weave into one library. */
public interface Plan {
    /** The library's name in reports. */
    String title();

    /** The binary names of the classes to weave. A package's name and {@code .*} stands for all its classes, and a
     * name and {@code +} for all in that class's package and those below it. */
    Collection<String> classes();

    /** Whether a class of the right name is really this library's. */
    default boolean recognises(ClassLoader loader, Shape shape) {
        return true;
    }

    /** May add members and interfaces to a class. */
    default ClassVisitor reshape(Shape shape, ClassVisitor next) {
        return next;
    }

    /** Returns the advice for a method of one of those classes. It must keep no strong reference to the loader. */
    List<Advice> advise(ClassLoader loader, Target method);

    /** A class has been woven, but for the native methods that were {@code missed} because it was already loaded. */
    default void woven(ClassLoader loader, String type, List<Target> missed) {}

    /** One of the classes could not be woven. */
    default void failed(ClassLoader loader) {}
}
