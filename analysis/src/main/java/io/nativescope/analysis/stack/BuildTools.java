package io.nativescope.analysis.stack;

import io.nativescope.terms.Frame;
import java.util.List;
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

    /** Whether what happened at this stack, in a JVM with this main class or jar, is a build tool's doing. */
    public static boolean isToBlame(String program, Stack stack) {
        return isOne(program)
                ? stack.frames().stream().noneMatch(frame -> isIn(RUNS_THE_USERS_CODE, frame))
                : stack.site().filter(frame -> isIn(IN_A_TEST_JVM, frame)).isPresent();
    }

    /** Whether a frame has a line, and is neither the JDK's nor a build tool's launcher's. */
    public static boolean mayBeUsers(Frame frame) {
        return frame.line() > 0 && !frame.isJdk() && !isOne(frame.type());
    }

    private static boolean isIn(List<String> packages, Frame frame) {
        return packages.stream().anyMatch(frame.type()::startsWith);
    }
}
