package io.nativescope.clibrary;

import io.nativescope.isolation.JdkInternals;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Loads the C library out of the agent's jar. */
public final class NativeLibrary {
    private static volatile boolean loaded;

    private NativeLibrary() {}

    public static boolean isLoaded() {
        return loaded;
    }

    /** Reads a stack as the library writes it: on each line a class, a method, a file and a line number, between tabs. */
    public static StackTraceElement[] stack(byte[] text) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (String line : new String(text, StandardCharsets.UTF_8).split("\n")) {
            String[] parts = line.split("\t");
            if (parts.length == 4) {
                frames.add(new StackTraceElement(
                        parts[0], parts[1], parts[2].isEmpty() ? null : parts[2], Integer.parseInt(parts[3])));
            }
        }
        return frames.toArray(new StackTraceElement[0]);
    }

    /** Returns why the library cannot be used, if it cannot. */
    public static Optional<String> load(Path folder, JdkInternals internals) {
        String platform = System.getProperty("os.name").toLowerCase(Locale.ROOT) + '-' + System.getProperty("os.arch");
        // Files.createTempFile would start the security providers, which is slow and is the application's business.
        Path file = folder.toAbsolutePath()
                .resolve("libnativescope-"
                        + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".so");
        try (InputStream library = NativeLibrary.class.getResourceAsStream(platform + "/libnativescope.so")) {
            if (library == null) {
                return Optional.of("this build has no C library for " + platform);
            }
            if (runsOnMusl()) {
                return Optional.of("the C library is built for glibc, and this JVM runs on musl");
            }
            Files.copy(library, file);
            link(file, internals);
            loaded = true;
            return Optional.empty();
        } catch (IOException | UnsatisfiedLinkError e) {
            return Optional.of("cannot load the C library from " + folder
                    + "; set native-dir to a writable folder that is not mounted noexec (" + e + ')');
        } catch (IllegalCallerException e) {
            return Optional.of("native access is denied; add --enable-native-access=ALL-UNNAMED");
        } finally {
            file.toFile().delete();
        }
    }

    /**
     * From JDK 24, {@code System.load} would warn about native access in the application's name, and use up the one
     * warning that the application is due. Whoever added the agent has agreed to its library, unless they deny all access.
     */
    private static void link(Path file, JdkInternals internals) {
        try {
            if (Runtime.version().feature() >= 24 && !isNativeAccessDenied(internals)) {
                internals
                        .method("java.lang.Runtime", "load0", Class.class, String.class)
                        .invoke(Runtime.getRuntime(), NativeLibrary.class, file.toString());
                return;
            }
        } catch (ReflectiveOperationException e) {
            // The public way works on every JDK, and throws what the caller expects.
        }
        System.load(file.toString());
    }

    private static boolean isNativeAccessDenied(JdkInternals internals) throws ReflectiveOperationException {
        return internals
                .method("jdk.internal.module.ModuleBootstrap", "illegalNativeAccess")
                .invoke(null)
                .toString()
                .equals("DENY");
    }

    /** musl's loader accepts a glibc library, which may then crash. */
    private static boolean runsOnMusl() throws IOException {
        try (InputStream maps = new FileInputStream("/proc/self/maps")) {
            return new String(maps.readAllBytes(), StandardCharsets.ISO_8859_1).contains("/ld-musl-");
        }
    }
}
