package io.nativescope.ledger.sites;

/** Packages that are no application's own, though they may start it or be bundled in its jar. */
public final class WellKnown {
    private static final String[] LANGUAGES = {
        "clojure.",
        "dotty.",
        "groovy.",
        "kotlin.",
        "kotlinx.",
        "org.codehaus.groovy.",
        "org.jruby.",
        "org.python.",
        "scala."
    };
    private static final String[] FRAMEWORKS = ("akka. ch.qos. com.fasterxml. com.google.common. com.google.gson."
                    + " com.google.protobuf. com.zaxxer. io.grpc. io.ktor. io.micronaut. io.netty. io.quarkus. io.reactivex."
                    + " io.undertow. io.vertx. junit. kafka. okhttp3. okio. org.apache. org.codehaus. org.eclipse."
                    + " org.glassfish. org.gradle. org.hibernate. org.jboss. org.jetbrains. org.junit. org.slf4j."
                    + " org.springframework. org.testng. org.wildfly. reactor.")
            .split(" ");

    private WellKnown() {}

    public static boolean has(String type) {
        return !packageOf(type).isEmpty();
    }

    static boolean isLanguage(String type) {
        return !find(LANGUAGES, type).isEmpty();
    }

    /** The well-known package that holds a class, or an empty string. */
    static String packageOf(String type) {
        return isLanguage(type) ? find(LANGUAGES, type) : find(FRAMEWORKS, type);
    }

    private static String find(String[] prefixes, String type) {
        for (String prefix : prefixes) {
            if (type.startsWith(prefix)) {
                return prefix.substring(0, prefix.length() - 1);
            }
        }
        return "";
    }
}
