package io.nativescope.vitals;

import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.clibrary.Platform;
import io.nativescope.events.MemoryEvent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** The size of this process on a system that has no /proc. */
final class ProcessSize {
    private ProcessSize() {}

    /** The figures stay 0 if they are not known. */
    static void addTo(MemoryEvent event) {
        if (!Platform.CURRENT.isWindows()) {
            event.resident = fromPs();
            event.anonymous = event.resident;
        } else if (NativeLibrary.isLoaded()) {
            event.resident = fromSystem(false);
            event.anonymous = fromSystem(true);
        }
    }

    /** It cannot tell mapped files apart. */
    static long fromPs() {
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
                return 1024 * Long.parseLong(new String(said.readAllBytes(), StandardCharsets.US_ASCII).strip());
            }
        } catch (IOException | NumberFormatException | SecurityException e) {
            return 0;
        }
    }

    private static native long fromSystem(boolean onlyPrivate);
}
