package io.nativescope.launch;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What starting a command takes on Windows. */
public final class Windows {
    public static final boolean IS_HOST = File.separatorChar == '\\';

    private Windows() {}

    /** Windows itself looks only for an .exe, and mvn and gradlew are scripts. Elsewhere the command stays as it is. */
    public static List<String> withScriptFound(List<String> command) {
        if (!IS_HOST || command.get(0).matches("(?i).*\\.(exe|com|bat|cmd)")) {
            return command;
        }
        Stream<String> folders = Stream.concat(
                Stream.of(""),
                Stream.of(Objects.toString(System.getenv("PATH"), "")
                        .replace("\"", "")
                        .split(";")));
        return folders.flatMap(folder -> Stream.of(".exe", ".cmd", ".bat")
                        .map(extension -> new File(folder.isEmpty() ? null : folder, command.get(0) + extension)))
                .filter(File::isFile)
                .findFirst()
                .map(file -> Stream.concat(
                                Stream.of(file.getAbsolutePath()),
                                command.stream().skip(1))
                        .toList())
                .orElse(command);
    }

    /** A temporary folder whose path has no user's name in it. */
    public static Path commonTemporaryFolder() {
        return Path.of(IS_HOST ? System.getenv().getOrDefault("PUBLIC", "C:\\Users\\Public") : "/tmp");
    }
}
