package io.nativescope.launch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * Unpacks the agent where every JVM that a command starts can read it. A JVM that cannot does not start. So the place
 * must outlast {@code mvn clean}, be open to other users, and have a name that any locale can spell.
 */
public final class AgentFiles {
    private static final String JAR = "nativescope-agent.jar";

    private AgentFiles() {}

    /** Whether every JVM can open this path as an agent's. {@code -javaagent} takes an '=' for the path's end. */
    public static boolean isPlain(Path path) {
        return path.toString().matches("[ -<>-~]*") && !path.startsWith(WorkingFolder.BY_LINK);
    }

    /** This user's folder in the temporary one. It stays, since a daemon that the command left may start JVMs later. */
    public static Path usersFolder() throws IOException {
        Path temporary = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
        temporary = isPlain(temporary) ? temporary : Windows.commonTemporaryFolder();
        Path fresh = permit(Files.createTempDirectory(temporary, "nativescope-"), 0711);
        Path usual = temporary.resolve(
                "nativescope-" + Files.getOwner(fresh).getName().replaceAll("[^\\w.-]", "_"));
        try {
            return Files.move(fresh, usual);
        } catch (FileSystemException exists) {
            // Whoever owns the folder decides what code runs in the JVMs.
            if (!Files.isDirectory(usual, LinkOption.NOFOLLOW_LINKS)
                    || !Files.getOwner(usual, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(fresh))) {
                return fresh;
            }
            Files.delete(fresh);
            return permit(usual, 0711);
        }
    }

    /** Unpacks the agent into a folder of the user's, apart from the agents of other releases. */
    public static Path unpackForUser() throws IOException {
        CRC32 sum = new CRC32();
        sum.update(jar());
        return unpack(permit(Files.createDirectories(usersFolder().resolve(Long.toHexString(sum.getValue()))), 0755));
    }

    public static Path unpack(Path folder) throws IOException {
        // A JVM that is attached to again would keep a new file open beside the old one. And since it may have that
        // open, one that differs is replaced and not overwritten.
        Path known = folder.resolve(JAR);
        if (Files.isRegularFile(known) && Arrays.equals(Files.readAllBytes(known), jar())) {
            return known;
        }
        Path part = Files.write(Files.createTempFile(Files.createDirectories(folder), JAR, ""), jar());
        return Files.move(permit(part, 0644), folder.resolve(JAR), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Sets a Unix mode, whatever the umask. */
    public static Path permit(Path path, int mode) throws IOException {
        return path.getFileSystem().supportedFileAttributeViews().contains("unix")
                ? Files.setAttribute(path, "unix:mode", mode)
                : path;
    }

    private static byte[] jar() throws IOException {
        try (InputStream in = AgentFiles.class.getResourceAsStream(JAR)) {
            return in.readAllBytes();
        }
    }
}
