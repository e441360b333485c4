package io.nativescope.junit;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Looks for the extension's name in class files, and loads no class. Jars are too many to read whole, so it reads from them
 * only the supertypes and annotations of the classes that it starts from.
 */
final class Mentions {
    private static final List<String> NAMES =
            List.of("nativescope/junit/NoNativeLeaks", "nativescope/junit/NativeLeaksExtension");
    private static final List<String> NEVER_ASK = List.of("java/", "org/junit/", "kotlin/");
    private static final String SUFFIX = ".class";
    private static final int ANNOTATION = 0x2000;

    /** The names are in the JVM's form, with slashes. */
    private record ClassFile(boolean isAnnotation, List<String> texts, List<String> supertypes) {}

    private final Set<String> searched = new HashSet<>();
    private final Set<String> triedAsAnnotations = new HashSet<>();
    private final Set<Object> folders = new HashSet<>();

    /** Whether a class in a folder of the class path or the module path asks for the check. */
    boolean areInFolders() {
        try {
            for (URL root : Collections.list(loader().getResources(""))) {
                if (root.getProtocol().equals("file") && isNewFolder(root.toURI()) && areIn(Path.of(root.toURI()))) {
                    return true;
                }
            }
            for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
                if (module.reference().location().filter(this::isNewFolder).isPresent() && areIn(module)) {
                    return true;
                }
            }
        } catch (IOException | UncheckedIOException | URISyntaxException | IllegalArgumentException unreadable) {
            // The first checked test loads the agent, which then says what it has missed.
        }
        return false;
    }

    /** Whether the class with this name asks for the check. */
    boolean areIn(String type) {
        return asks(type.replace('.', '/'), false);
    }

    private boolean isNewFolder(URI place) {
        return "file".equals(place.getScheme()) && Files.isDirectory(Path.of(place)) && folders.add(place);
    }

    private boolean areIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder.toRealPath())) {
            Path root = folder.toRealPath();
            return areInAny(files.map(file -> root.relativize(file).toString().replace(File.separatorChar, '/')));
        }
    }

    /** The reader lists the tests that a build has patched into the module too. */
    private boolean areIn(ResolvedModule module) throws IOException {
        try (ModuleReader reader = module.reference().open();
                Stream<String> files = reader.list()) {
            return areInAny(files);
        }
    }

    private boolean areInAny(Stream<String> files) {
        return files.filter(file -> file.endsWith(SUFFIX))
                .anyMatch(file -> asks(file.substring(0, file.length() - SUFFIX.length()), false));
    }

    private boolean asks(String type, boolean onlyIfAnnotation) {
        if (NEVER_ASK.stream().anyMatch(type::startsWith)
                || searched.contains(type)
                || onlyIfAnnotation && !triedAsAnnotations.add(type)) {
            return false;
        }
        ClassFile file = read(type);
        if (onlyIfAnnotation && !file.isAnnotation()) {
            return false;
        }
        searched.add(type);
        return file.texts().stream().anyMatch(text -> NAMES.stream().anyMatch(text::contains))
                || file.supertypes().stream().anyMatch(parent -> asks(parent, false))
                || file.texts().contains("RuntimeVisibleAnnotations")
                        && file.texts().stream()
                                .filter(text -> text.startsWith("L") && text.endsWith(";") && !text.contains("<"))
                                .anyMatch(text -> asks(text.substring(1, text.length() - 1), true));
    }

    private static ClassLoader loader() {
        return Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), ClassLoader.getSystemClassLoader());
    }

    /** A class that is missing or damaged has nothing in it. */
    private static ClassFile read(String type) {
        try (InputStream in = loader().getResourceAsStream(type + SUFFIX)) {
            return parse(new DataInputStream(new ByteArrayInputStream(in == null ? new byte[0] : in.readAllBytes())));
        } catch (IOException | RuntimeException unreadable) {
            return new ClassFile(false, List.of(), List.of());
        }
    }

    /** Section 4.1 of the JVM's specification. ASM would refuse the classes of a JDK that is newer than it is. */
    private static ClassFile parse(DataInputStream in) throws IOException {
        in.skipNBytes(8);
        String[] texts = new String[in.readUnsignedShort()];
        int[] classNames = new int[texts.length];
        int entry = 1;
        while (entry < texts.length) {
            int tag = in.readUnsignedByte();
            switch (tag) {
                case 1 -> texts[entry] = in.readUTF();
                case 7 -> classNames[entry] = in.readUnsignedShort();
                case 8, 16, 19, 20 -> in.skipNBytes(2);
                case 15 -> in.skipNBytes(3);
                case 5, 6 -> in.skipNBytes(8);
                default -> in.skipNBytes(4);
            }
            entry += tag == 5 || tag == 6 ? 2 : 1;
        }
        boolean isAnnotation = (in.readUnsignedShort() & ANNOTATION) != 0;
        in.skipNBytes(2);
        List<String> supertypes = new ArrayList<>();
        supertypes.add(texts[classNames[in.readUnsignedShort()]]);
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            supertypes.add(texts[classNames[in.readUnsignedShort()]]);
        }
        supertypes.removeIf(Objects::isNull);
        return new ClassFile(
                isAnnotation, Stream.of(texts).filter(Objects::nonNull).toList(), supertypes);
    }
}
