package io.nativescope.samples;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A headless browser that can reach no host. */
final class Chromium {
    private Chromium() {}

    /** Opens a page, and returns what the browser prints. */
    static String run(Recorder recorder, Path page, String... flags) {
        List<String> command =
                new ArrayList<>(List.of(("chromium --headless --disable-gpu --disable-quic --no-first-run"
                                + " --disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile")
                        .split(" ")));
        command.add("--host-resolver-rules=MAP * ~NOTFOUND");
        if (new UnixSystem().getUid() == 0) {
            // Chromium refuses to start as root with its sandbox on.
            command.add("--no-sandbox");
        }
        command.addAll(List.of(flags));
        command.add(page.toUri().toString());
        return recorder.start(command).succeed().out();
    }
}
