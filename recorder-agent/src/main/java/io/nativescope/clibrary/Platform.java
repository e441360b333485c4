package io.nativescope.clibrary;

import io.nativescope.isolation.ProcessStatus;
import java.util.Locale;

/**
 * What this JVM runs on.
 *
 * @param system linux, windows, macos, or the name of another
 * @param libc glibc or musl on Linux, and otherwise empty
 */
public record Platform(String system, String processor, String libc) {
    public static final Platform CURRENT =
            of(System.getProperty("os.name"), System.getProperty("os.arch"), ProcessStatus.textOf("/proc/self/maps"));

    /** {@code maps} is the text of /proc/self/maps, or empty. A musl system may have a stand-in with glibc's file name too. */
    static Platform of(String osName, String architecture, String maps) {
        String name = osName.toLowerCase(Locale.ROOT);
        String system = name.startsWith("windows") ? "windows" : name.startsWith("mac") ? "macos" : name;
        boolean musl = maps.contains("/ld-musl-") || maps.contains("/libc.musl-") || maps.contains("/libc.so\n");
        return new Platform(
                system,
                architecture.equals("amd64") ? "x86_64" : architecture,
                !system.equals("linux") ? "" : musl ? "musl" : "glibc");
    }

    public boolean isLinux() {
        return system.equals("linux");
    }

    public boolean isWindows() {
        return system.equals("windows");
    }

    /** Whether the C library has never been run here, so that it is loaded only on request. */
    public boolean isUntried() {
        return system.equals("macos");
    }

    String libraryFile() {
        return isWindows() ? "nativescope.dll" : isLinux() ? "libnativescope.so" : "libnativescope.dylib";
    }

    /** As in linux-x86_64-glibc. It is the name of the library's folder in the jar. */
    @Override
    public String toString() {
        return system + '-' + processor + (libc.isEmpty() ? "" : '-' + libc);
    }
}
