package io.nativescope.analysis;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@code run -- mvn test} records Maven too. What a build tool and its plugins leave open is not the user's fault. */
public final class BuildTools {
    private static final Pattern PROGRAM = Pattern.compile(
            "org\\.codehaus\\.plexus\\.classworlds\\.|org\\.apache\\.maven\\.wrapper\\.|^org\\.gradle\\.(launcher|wrapper)\\."
                    + "|gradle-(wrapper|launcher|gradle-cli|cli|daemon)[^/]*\\.jar$|org\\.apache\\.tools\\.ant\\.launch\\."
                    + "|sbt-launch|^xsbt\\.boot\\.|^jdk\\.(compiler|javadoc|jartool)/(?!.*\\.launcher\\.)|KotlinCompileDaemon");
    private static final List<String> IN_A_TEST_JVM =
            List.of("org.apache.maven.surefire.", "org.gradle.", "worker.org.gradle.");
    private static final List<String> RUNS_THE_USERS_CODE =
            List.of("org.junit.", "junit.", "org.testng.", "org.codehaus.mojo.exec.");

    private BuildTools() {}

    /** Whether a JVM with this main class or jar is a build tool's own. */
    public static boolean isOne(String program) {
        return PROGRAM.matcher(program).find();
    }

    static boolean isToBlame(String program, Claim claim) {
        Optional<Frame> site = claim.stack.site();
        if (!isOne(program)) {
            return site.filter(frame -> isIn(IN_A_TEST_JVM, frame)).isPresent();
        }
        // Tools and their plugins come in jars, and the user's classes in a folder.
        boolean inAFolder = claim.rule == Rule.HANDLE_LEAK
                && !claim.details.containsKey("jar")
                && site.filter(frame -> frame.line() > 0
                                && !frame.isJdk()
                                && !PROGRAM.matcher(frame.type()).find())
                        .isPresent();
        return !inAFolder
                && claim.rule != Rule.DEADLOCK
                && claim.stack.frames().stream().noneMatch(frame -> isIn(RUNS_THE_USERS_CODE, frame));
    }

    private static boolean isIn(List<String> packages, Frame frame) {
        return packages.stream().anyMatch(frame.type()::startsWith);
    }
}
