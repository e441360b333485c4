package io.nativescope.weave;

import io.nativescope.probe.Outline;
import org.objectweb.asm.ClassReader;

/**
 * A first look at a class, to tell a library from another that uses the same names.
 *
 * @param isLoading whether the agent saw the class load, and so can add to it
 */
public record Shape(ClassReader reader, boolean isLoading) {
    public String type() {
        return reader.getClassName().replace('/', '.');
    }

    public Outline outline() {
        return Outline.of(reader);
    }

    public boolean hasField(String name) {
        return outline().fields().containsKey(name);
    }
}
