package io.nativescope.clibrary;

import io.nativescope.isolation.Internal;
import io.nativescope.isolation.JdkInternals;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Loads the C library out of the agent's jar. */
public final class NativeLibrary {
    private static volatile boolean loaded;

    private NativeLibrary() {}

    public static boolean isLoaded() {
        return loaded;
    }

    /**
     * Call it first on each thread that works for the agent beside the application. As the JVM links a native method, the C
     * library reads the environment in order to translate "undefined symbol". That crashes if another thread is just
     * changing the environment, as {@code MPI_Init} does.
     */
    public static void keepThreadOutOfEnvironment() {
        if (loaded) {
            useUntranslatedMessages();
        }
    }

    private static native void useUntranslatedMessages();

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
        Platform platform = Platform.CURRENT;
        Path file = null;
        try (InputStream library = NativeLibrary.class.getResourceAsStream(platform + "/" + platform.libraryFile())) {
            if (library == null) {
                return Optional.of("this jar has no C library for " + platform);
            }
            file = unpack(library.readAllBytes(), folder.toAbsolutePath(), platform);
            link(file, internals);
            loaded = true;
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(
                    "cannot write the C library to " + folder + "; set native-dir to a writable folder (" + e + ')');
        } catch (UnsatisfiedLinkError e) {
            String cause = String.valueOf(e.getMessage()).replace(file + ": ", "");
            return Optional.of(
                    cause.contains("failed to map segment") || cause.contains("not permitted")
                            ? "the system runs no code from " + folder
                                    + "; set native-dir to a folder that is not mounted noexec (" + cause + ')'
                            : "the system refuses the C library for " + platform + ": " + cause);
        } catch (IllegalCallerException e) {
            return Optional.of("native access is denied; add --enable-native-access=ALL-UNNAMED");
        } finally {
            if (file != null && !platform.isWindows()) {
                file.toFile().delete();
            }
        }
    }

    /** Windows cannot delete a library that is loaded, so there all JVMs share one copy of each build. */
    private static Path unpack(byte[] library, Path folder, Platform platform) throws IOException {
        Path shared = named(folder, platform, Arrays.hashCode(library));
        if (platform.isWindows() && Files.isRegularFile(shared) && Arrays.equals(Files.readAllBytes(shared), library)) {
            return shared;
        }
        // Files.createTempFile would start the security providers, which is slow and is the application's business.
        Path own = Files.write(
                named(folder, platform, ThreadLocalRandom.current().nextLong()),
                library,
                StandardOpenOption.CREATE_NEW);
        return platform.isWindows() && own.toFile().renameTo(shared.toFile()) ? shared : own;
    }

    private static Path named(Path folder, Platform platform, long number) {
        return folder.resolve(platform.libraryFile().replace(".", '-' + Long.toHexString(number) + '.'));
    }

    /**
     * From JDK 24, {@code System.load} would warn about native access in the application's name, and use up the one
     * warning that the application is due. Whoever added the agent has agreed to its library, unless they deny all access.
     */
    private static void link(Path file, JdkInternals internals) {
        if (internals.has(Internal.NATIVE_ACCESS)
                && !internals.call(Internal.NATIVE_ACCESS, null).toString().equals("DENY")) {
            try {
                internals.call(Internal.LOAD, Runtime.getRuntime(), NativeLibrary.class, file.toString());
                return;
            } catch (IllegalStateException e) {
                // The public way works on every JDK, and throws what the caller expects.
            }
        }
        System.load(file.toString());
    }
}
