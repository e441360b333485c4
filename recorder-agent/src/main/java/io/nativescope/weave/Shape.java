package io.nativescope.weave;

import io.nativescope.probe.Outline;
import org.objectweb.asm.ClassReader;

/** A first look at a class, to tell a library from another that uses the same names. */
public final class Shape {
    private final ClassReader reader;
    private final boolean loading;

    Shape(ClassReader reader, boolean loading) {
        this.reader = reader;
        this.loading = loading;
    }

    public String type() {
        return reader.getClassName().replace('/', '.');
    }

    /** Whether the agent saw the class load, and so can add to it. */
    public boolean isLoading() {
        return loading;
    }

    public Outline outline() {
        return Outline.of(reader);
    }

    public Outline outlineWithCalls() {
        return Outline.withCalls(reader);
    }

    public boolean hasField(String name) {
        return outline().fields().containsKey(name);
    }
}
