import io.nativescope.analysis.Rules;
import io.nativescope.analysis.rule.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Mission Control finds rules with a service loader, which wants a class for each. This writes those classes into the
 * first folder, and their list into the second.
 */
public final class WriteRuleClasses {
    private WriteRuleClasses() {}

    public static void main(String[] folders) throws IOException {
        StringBuilder source = new StringBuilder("""
                package io.nativescope.jmc;

                /** The classes that Mission Control's service loader makes. The build writes this file. */
                public final class Rules {
                    private Rules() {}
                """);
        StringBuilder services = new StringBuilder();
        for (Rule rule : Rules.ALL) {
            String name = rule.getClass().getSimpleName().replaceFirst("Rule$", "");
            source.append("""

                        public static final class %1$s extends FindingRule {
                            public %1$s() {
                                super("%2$s");
                            }
                        }
                    """.formatted(name, rule.id()));
            services.append("io.nativescope.jmc.Rules$").append(name).append('\n');
        }
        write(Path.of(folders[0], "io/nativescope/jmc/Rules.java"), source.append("}\n"));
        write(Path.of(folders[1], "META-INF/services/org.openjdk.jmc.flightrecorder.rules.IRule"), services);
    }

    private static void write(Path file, CharSequence text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
