package io.nativescope.weave;

import io.nativescope.probe.Outline;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.objectweb.asm.ClassReader;

/** Reads class files without loading their classes. */
public final class ClassFiles {
    private ClassFiles() {}

    /** Null if there is none. */
    public static ClassReader read(ClassLoader loader, String type) {
        try (InputStream in = Objects.requireNonNullElseGet(loader, ClassLoader::getPlatformClassLoader)
                .getResourceAsStream(path(type))) {
            return in == null ? null : new ClassReader(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Null if there is none. */
    public static Outline outline(ClassLoader loader, String type) {
        ClassReader reader = read(loader, type);
        return reader == null ? null : Outline.of(reader);
    }

    /** The JDK's are not looked for, which would slow the start. */
    public static boolean exists(ClassLoader loader, String type) {
        return loader != null && loader.getResource(path(type)) != null;
    }

    private static String path(String type) {
        return type.replace('.', '/') + ".class";
    }
}
