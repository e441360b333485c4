package io.nativescope.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.stack.NativeFrame;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives native frames their files and lines, with GNU binutils. Only a file of the very build that ran is read. */
public final class DebugInfo {
    private static final Pattern LIBRARY = Pattern.compile(".*\\.(so(\\.[\\d.]+)?|debug|dbg)");
    private static final Pattern BUILD_ID = Pattern.compile("\\p{XDigit}{8,64}");
    private static final Pattern NOTE = Pattern.compile("(?m)^File: (.*)|Build ID: (\\p{XDigit}+)");
    private static final Pattern PLACE =
            Pattern.compile("(?m)^(.*)\n(.*[^?/]):([1-9]\\d{0,8})(?: \\(discriminator \\d+\\))?$");
    private static final Pattern RUSTS_NAME = Pattern.compile("_R[\\w.]+");
    private static final int MOST_FILES = 1000;
    private static final int MOST_ADDRESSES = 20_000;
    private static final int PATIENCE_SECONDS = 120;

    private record Place(String function, String file, int line) {}

    private final List<Path> folders;

    /** The inlined functions at an address, and then the one that they are in. */
    private final Map<NativeFrame.Code, List<Place>> places = new HashMap<>();

    private final Map<String, String> names = new HashMap<>();
    private Map<String, List<String>> projectsFiles;
    private boolean lacksTools;

    /** Libraries that came out of a jar are gone, so their builds are also looked for in these folders. */
    public DebugInfo(List<Path> folders) {
        this.folders = folders;
    }

    public List<Finding> addTo(List<Finding> findings) {
        List<NativeFrame> frames = findings.stream()
                .flatMap(finding -> Stream.concat(
                        finding.nativeStack().stream(),
                        finding.related().stream().flatMap(each -> each.nativeStack().stream())))
                .toList();
        frames.stream()
                .flatMap(frame -> frame.code().stream())
                .filter(code -> !places.containsKey(code))
                .distinct()
                .limit(MOST_ADDRESSES)
                .collect(Collectors.groupingBy(code -> List.of(code.path(), code.build())))
                .values()
                .forEach(this::lookUp);
        demangle(frames.stream()
                .map(NativeFrame::symbol)
                .filter(name -> RUSTS_NAME.matcher(name).matches() && !names.containsKey(name))
                .distinct()
                .limit(MOST_FILES)
                .toList());
        return findings.stream()
                .map(finding -> finding.withNativeStacks(
                        stack -> stack.stream().flatMap(this::frames).toList()))
                .toList();
    }

    /** Why frames may lack their lines, if the reason is one that the reader can mend. */
    public Optional<Problem> problem() {
        return Optional.of(new Problem("native frames", "to see their files and lines, install binutils"))
                .filter(any -> lacksTools);
    }

    private Stream<NativeFrame> frames(NativeFrame frame) {
        List<Place> found = frame.code().map(places::get).orElse(List.of());
        String symbol = names.getOrDefault(frame.symbol(), frame.symbol());
        return found.isEmpty()
                ? Stream.of(frame.at(symbol, null, 0))
                : found.stream()
                        .map(place -> frame.at(
                                place == found.get(found.size() - 1) && !symbol.isEmpty() ? symbol : place.function(),
                                place.file(),
                                place.line()));
    }

    private void demangle(List<String> mangled) {
        List<String> plain = mangled.isEmpty()
                ? List.of()
                : run(List.of("c++filt", "--no-verbose"), mangled).lines().toList();
        for (int i = 0; i < mangled.size() && plain.size() == mangled.size(); i++) {
            names.put(mangled.get(i), plain.get(i));
        }
    }

    /** All are in one build of one library. A stripped file may lead to its debug file by itself. */
    private void lookUp(List<NativeFrame.Code> codes) {
        codes.forEach(code -> places.put(code, List.of()));
        String path = codes.get(0).path();
        String build = codes.get(0).build();
        boolean hasId = BUILD_ID.matcher(build).matches();
        List<String> usual = hasId
                ? byBuildId(List.of(
                                path,
                                "/usr/lib/debug/.build-id/" + build.substring(0, 2) + '/' + build.substring(2)
                                        + ".debug"))
                        .getOrDefault(build, List.of())
                : Stream.of(path)
                        .filter(file ->
                                isFile(file) && sizeAndTime(new File(file)).equals(build))
                        .toList();
        if (usual.stream().noneMatch(file -> readLines(file, codes)) && hasId) {
            projectsFiles = projectsFiles != null
                    ? projectsFiles
                    : byBuildId(Folders.search(folders, LIBRARY, Set.of("node_modules")).stream()
                            .limit(MOST_FILES)
                            .map(Path::toString)
                            .toList());
            for (String file : projectsFiles.getOrDefault(build, List.of())) {
                if (readLines(file, codes)) {
                    return;
                }
            }
        }
    }

    /** Returns whether the file has any of them. */
    private boolean readLines(String file, List<NativeFrame.Code> codes) {
        String[] answers = run(
                        List.of("addr2line", "--addresses", "--functions", "--inlines", "--demangle", "--exe=" + file),
                        codes.stream()
                                .map(code -> Long.toHexString(Math.max(0, code.address())))
                                .toList())
                .split("(?m)^0x\\p{XDigit}+\n", -1);
        for (int i = 0; i < codes.size() && answers.length == codes.size() + 1; i++) {
            places.put(
                    codes.get(i),
                    PLACE.matcher(answers[i + 1])
                            .results()
                            .map(found -> new Place(found.group(1), found.group(2), Integer.parseInt(found.group(3))))
                            .toList());
        }
        return codes.stream().anyMatch(code -> !places.get(code).isEmpty());
    }

    private Map<String, List<String>> byBuildId(List<String> paths) {
        List<String> files = paths.stream().filter(DebugInfo::isFile).toList();
        Map<String, List<String>> byId = new HashMap<>();
        // It names the files only if there are several.
        String file = files.isEmpty() ? "" : files.get(0);
        for (Matcher note = NOTE.matcher(files.isEmpty() ? "" : run(List.of("readelf", "--notes", "--wide"), files));
                note.find(); ) {
            file = note.group(1) != null ? note.group(1) : file;
            if (note.group(2) != null) {
                byId.computeIfAbsent(note.group(2), id -> new ArrayList<>()).add(file);
            }
        }
        return byId;
    }

    /** A path that begins with a slash cannot be taken for an option. */
    private static boolean isFile(String path) {
        return path.startsWith("/") && new File(path).isFile();
    }

    private static String sizeAndTime(File file) {
        return file.length() + "@" + file.lastModified();
    }

    /** The build of a library as {@link NativeFrame.Code} has it, if the file has this inode and is not newer than this. */
    public static Optional<String> buildOf(String path, long inode, long millis) {
        try {
            boolean isSame = isFile(path)
                    && Files.getAttribute(Path.of(path), "unix:ino").equals(inode)
                    && new File(path).lastModified() <= millis;
            return isSame ? Optional.of(sizeAndTime(new File(path))) : Optional.empty();
        } catch (IOException | InvalidPathException | UnsupportedOperationException notHere) {
            return Optional.empty();
        }
    }

    /** Returns what the tool prints. It is kept from asking a server for debug files. */
    private String run(List<String> tool, List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(tool.stream(), arguments.stream()).toList())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(Map.of("LC_ALL", "C", "DEBUGINFOD_URLS", ""));
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .execute(process::destroy);
            try (var output = process.getInputStream()) {
                return new String(output.readAllBytes(), UTF_8);
            }
        } catch (IOException e) {
            lacksTools = true;
            return "";
        }
    }
}
