package io.nativescope.vitals;

import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.clibrary.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** The size of this process on a system that has no /proc. Both figures are in bytes, and 0 if they are not known. */
final class ProcessSize {
    final long resident;
    final long ofItsOwn;

    private ProcessSize(long resident, long ofItsOwn) {
        this.resident = resident;
        this.ofItsOwn = ofItsOwn;
    }

    static ProcessSize read() {
        if (Platform.CURRENT.isWindows()) {
            return NativeLibrary.isLoaded()
                    ? new ProcessSize(fromSystem(false), fromSystem(true))
                    : new ProcessSize(0, 0);
        }
        return fromPs();
    }

    /** It cannot tell mapped files apart. */
    static ProcessSize fromPs() {
        ProcessBuilder ps = new ProcessBuilder(
                "/bin/ps",
                "-o",
                "rss=",
                "-p",
                Long.toString(ProcessHandle.current().pid()));
        try {
            Process process = ps.redirectErrorStream(true).start();
            process.getOutputStream().close();
            try (InputStream said = process.getInputStream()) {
                long bytes = 1024 * Long.parseLong(new String(said.readAllBytes(), StandardCharsets.US_ASCII).strip());
                return new ProcessSize(bytes, bytes);
            }
        } catch (IOException | NumberFormatException | SecurityException e) {
            return new ProcessSize(0, 0);
        }
    }

    private static native long fromSystem(boolean onlyPrivate);
}
