package io.nativescope.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Finds and reads probe files. */
public final class Probes {
    /** What the build has listed of the probe files in this package, so that none need be read until its library loads. */
    public static final List<Listed> LISTED = listed();

    /** Their names. */
    public static final List<String> BUILT_IN =
            LISTED.stream().map(Listed::name).toList();

    /** Where a library's jar keeps its own probe. */
    public static final String IN_A_JAR = "META-INF/nativescope.probe";

    private static final int MAX_BYTES = 1 << 20;

    /** A built-in probe. One for the JDK's core classes has no packages. */
    public record Listed(String name, List<String> packages, boolean relocatable) {}

    private Probes() {}

    /** The index has the names in its first line, and then each probe's lines library, packages and relocatable. */
    private static List<Listed> listed() {
        StringTokenizer lines = new StringTokenizer(resource("built-in.txt"), "\r\n");
        StringTokenizer names = new StringTokenizer(lines.nextToken());
        List<Listed> listed = new ArrayList<>();
        while (lines.hasMoreTokens()) {
            StringTokenizer words = new StringTokenizer(lines.nextToken());
            switch (words.nextToken()) {
                case "library" -> listed.add(new Listed(names.nextToken(), new ArrayList<>(), false));
                case "packages" -> {
                    while (words.hasMoreTokens()) {
                        listed.get(listed.size() - 1).packages.add(words.nextToken());
                    }
                }
                default -> {
                    Listed last = listed.remove(listed.size() - 1);
                    listed.add(new Listed(last.name, last.packages, true));
                }
            }
        }
        return List.copyOf(listed);
    }

    public static Probe builtIn(String name) {
        try {
            return ProbeParser.parse(name + ".probe", resource(name + ".probe"));
        } catch (ProbeException e) {
            throw new IllegalStateException("a built-in probe is damaged", e);
        }
    }

    /** Whether the built-in probe of this name comes with code. */
    static boolean hasSemantics(String name) {
        return BUILT_IN.contains(name) && resource(name + ".probe").contains("\nsemantics ");
    }

    private static String resource(String name) {
        try (InputStream in = Probes.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Probe read(File file) throws ProbeException {
        if (!file.isFile()) {
            throw new ProbeException(file.toString(), file.exists() ? "it is not a regular file" : "no such file");
        }
        try (InputStream in = new FileInputStream(file)) {
            return read(file.toString(), in);
        } catch (IOException e) {
            throw new ProbeException(file.toString(), "it cannot be read: " + e.getMessage());
        }
    }

    /** The probe that a jar, or a folder of classes, carries. */
    public static Optional<Probe> carriedBy(File library) throws ProbeException {
        if (!library.isFile()) {
            File file = new File(library, IN_A_JAR);
            return file.exists() ? Optional.of(read(file)) : Optional.empty();
        }
        try (ZipFile jar = new ZipFile(library)) {
            ZipEntry entry = jar.getEntry(IN_A_JAR);
            return entry == null
                    ? Optional.empty()
                    : Optional.of(read(library + "!/" + IN_A_JAR, jar.getInputStream(entry)));
        } catch (IOException noJar) {
            // A program that is run from its source has that file as its code source.
            return Optional.empty();
        }
    }

    /** The probe that a jar inside a jar carries. Only its class loader's own URL handler can open it. */
    public static Optional<Probe> carriedBy(URL library) throws ProbeException {
        try (InputStream in = new URL(library, IN_A_JAR).openStream()) {
            return Optional.of(read(library + IN_A_JAR, in));
        } catch (IOException none) {
            return Optional.empty();
        }
    }

    private static Probe read(String source, InputStream in) throws IOException, ProbeException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new ProbeException(source, "it is larger than the limit of 1 MB");
        }
        // No UTF-8 starts as UTF-16's byte order marks do. The agent has no library to leave this to.
        boolean wide = bytes.length > 0 && (bytes[0] & 0xFE) == 0xFE;
        return ProbeParser.parse(source, new String(bytes, wide ? StandardCharsets.UTF_16 : UTF_8));
    }
}
