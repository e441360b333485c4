package io.nativescope.weave;

import java.util.Collection;
import java.util.List;

/** Says what to weave into one library. */
public interface Plan {
    /** The library's name in reports. */
    String title();

    /** The binary names of the classes to weave. */
    Collection<String> classes();

    /** Returns the advice for a method of one of those classes. It must keep no strong reference to the loader. */
    List<Advice> advise(ClassLoader loader, Target method);
}
