package io.nativescope.weave;

import java.util.Collection;
import java.util.List;
import org.objectweb.asm.ClassVisitor;

/** Says what to weave into one library. */
public interface Plan {
    /** The library's name in reports. */
    String title();

    /** Whether reports list it among what was watched. */
    default boolean isLibrary() {
        return true;
    }

    /** The binary names of the classes to weave. */
    Collection<String> classes();

    /** Whether a class of the right name is really this library's. */
    default boolean recognises(Shape shape) {
        return true;
    }

    /** May add members and interfaces to a class. */
    default ClassVisitor reshape(ClassVisitor next) {
        return next;
    }

    /** Returns the advice for a method of one of those classes. It must keep no strong reference to the loader. */
    List<Advice> advise(ClassLoader loader, Target method);
}
