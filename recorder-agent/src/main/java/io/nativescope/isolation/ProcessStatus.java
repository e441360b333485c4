package io.nativescope.isolation;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** The kernel's figures for this process. Where it has none, as outside Linux, they are 0. */
public record ProcessStatus(String text) {
    public static ProcessStatus read() {
        return new ProcessStatus(textOf("/proc/self/status"));
    }

    /** The text of one of the kernel's files, or nothing if it cannot be read. */
    public static String textOf(String path) {
        try (InputStream in = new FileInputStream(path)) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException missing) {
            return "";
        }
    }

    public long bytes(String name) {
        return 1024 * number(name);
    }

    public long number(String name) {
        int at = text.indexOf('\n' + name + ':');
        return at < 0
                ? 0
                : Long.parseLong(text.substring(at + name.length() + 2, text.indexOf('\n', at + 1))
                        .replace("kB", "")
                        .strip());
    }
}
