package io.nativescope.format;

import com.samskivert.mustache.Mustache;
import io.nativescope.analysis.text.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** An HTML page that loads nothing, and runs no script but its own. The templates escape every recorded value. */
final class Page {
    private Page() {}

    /** Fills the template of this name. */
    static void write(String template, String heading, Map<String, Object> values, PrintWriter out) {
        String script = resource("flames.js") + resource("findings.js");
        String style = resource("page.css");
        Map<String, Object> all = new HashMap<>(values);
        all.putAll(Map.of(
                "heading",
                heading,
                "style",
                style,
                "script",
                script,
                "scriptHash",
                Base64.getEncoder().encodeToString(Digest.sha256(script))));
        Mustache.compiler()
                .withFormatter(
                        value -> value == script || value == style ? value.toString() : Terminal.safe(value.toString()))
                .withLoader(name -> new StringReader(resource((name.equals("body") ? template : name) + ".html")))
                .compile(resource("page.html"))
                .execute(all, out);
    }

    /** A browser hashes a script with Unix line ends, whatever the file had. */
    private static String resource(String name) {
        try (InputStream in = Page.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
