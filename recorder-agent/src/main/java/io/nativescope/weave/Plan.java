package io.nativescope.weave;

import io.nativescope.probe.Target;
import java.util.Collection;
import java.util.List;
import org.objectweb.asm.ClassVisitor;

/** Says what to weave into one library. */
public abstract class Plan {
    private final String title;
    private final Collection<String> classes;

    /**
     * @param title the library's name in reports
     * @param classes the binary names of the classes to weave. A package's name and {@code .*} stands for all its classes, and a
     *     name and {@code +} for all in that class's package and those below it.
     */
    protected Plan(String title, Collection<String> classes) {
        this.title = title;
        this.classes = classes;
    }

    public final String title() {
        return title;
    }

    public final Collection<String> classes() {
        return classes;
    }

    /** Whether a class of the right name is really this library's. */
    public boolean recognises(ClassLoader loader, Shape shape) {
        return true;
    }

    /** May add members and interfaces to a class. */
    public ClassVisitor reshape(Shape shape, ClassVisitor next) {
        return next;
    }

    /** Returns the advice for a method of one of those classes. It must keep no strong reference to the loader. */
    public List<Advice> advise(ClassLoader loader, Target method) {
        return List.of();
    }

    /** A class has been woven, but for the native methods that were {@code missed} because it was already loaded. */
    public void woven(ClassLoader loader, String type, List<Target> missed) {}

    /** One of the classes could not be woven. */
    public void failed(ClassLoader loader) {}
}
