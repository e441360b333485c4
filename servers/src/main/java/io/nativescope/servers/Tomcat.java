package io.nativescope.servers;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** Debian's Tomcat, with a web application that is redeployed again and again, and leaves its threads behind. */
final class Tomcat implements Server {
    private static final Path HOME = Project.ROOT.resolve("target/tools/tomcat/usr/share/tomcat10");

    private final Duration redeployPause;
    private final AtomicInteger deployments = new AtomicInteger();

    Tomcat(Duration redeployPause) {
        this.redeployPause = redeployPause;
    }

    @Override
    public String name() {
        return "tomcat";
    }

    /** How many versions of the application have answered. */
    int deployments() {
        return deployments.get();
    }

    @Override
    public void start(Stage stage) throws IOException, InterruptedException {
        if (!Files.isDirectory(HOME)) {
            throw new IOException("there is no Tomcat; run scripts/install-tools tomcat");
        }
        int port = Stage.freePort();
        configure(Files.createDirectory(stage.work().resolve("conf")), port);
        Versions versions =
                new Versions(buildWar(stage), Files.createDirectory(stage.work().resolve("webapps")));
        versions.deployNext();
        stage.startJvm(
                name(),
                List.of(
                        "-Xmx256m",
                        "-Dcatalina.home=" + HOME,
                        "-Dcatalina.base=" + stage.work(),
                        "-cp",
                        HOME.resolve("bin/bootstrap.jar") + File.pathSeparator + HOME.resolve("bin/tomcat-juli.jar"),
                        "org.apache.catalina.startup.Bootstrap",
                        "start"));
        stage.awaitPort(port);
        stage.load().repeat(Duration.ofMillis(200), number -> {
            JsonObject report = JsonParser.parseString(Load.gunzip(Load.open("http", port, "/shop/reports/" + number)))
                    .getAsJsonObject();
            if (report.get("number").getAsLong() != number) {
                throw new IOException("report " + number + " is wrong");
            }
            versions.answeredFrom(Path.of(report.get("folder").getAsString()));
        });
    }

    private static void configure(Path conf, int port) throws IOException {
        for (String file : List.of("catalina.properties", "context.xml", "web.xml")) {
            Files.copy(HOME.resolve("etc").resolve(file), conf.resolve(file));
        }
        Files.writeString(conf.resolve("server.xml"), """
                <Server port="-1">
                  <Listener className="org.apache.catalina.core.JreMemoryLeakPreventionListener"/>
                  <Listener className="org.apache.catalina.core.ThreadLocalLeakPreventionListener"/>
                  <Service name="Catalina">
                    <Connector address="%s" port="%s"/>
                    <Engine name="Catalina" defaultHost="localhost" backgroundProcessorDelay="1">
                      <Host name="localhost" appBase="webapps"/>
                    </Engine>
                  </Service>
                </Server>
                """.formatted(Stage.HOST, port));
    }

    private Path buildWar(Stage stage) throws IOException, InterruptedException {
        Path contents = stage.work().resolve("shop");
        Path gson = Files.copy(
                gsonJar(),
                Files.createDirectories(contents.resolve("WEB-INF/lib")).resolve("gson.jar"));
        List<String> javac = new ArrayList<>(List.of(
                Child.jdkTool("javac"),
                "-Xlint:all,-classfile,-path",
                "-Werror",
                "-cp",
                HOME.resolve("lib/servlet-api.jar") + File.pathSeparator + gson,
                "-d",
                contents.resolve("WEB-INF/classes").toString()));
        for (String app : List.of(name(), "common")) {
            Project.sources(app).forEach(source -> javac.add(source.toString()));
        }
        stage.run("javac", javac);
        Path war = stage.work().resolve("shop.war");
        stage.run("jar", List.of(Child.jdkTool("jar"), "cf", war.toString(), "-C", contents.toString(), "."));
        return war;
    }

    private static Path gsonJar() {
        return Path.of(URI.create(
                Gson.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** Tomcat's parallel deployment. A version is removed once the next has answered, so no request is lost. */
    private final class Versions {
        private final Path war;
        private final Path webapps;
        private int latest;

        /** Empty until the latest version has answered. */
        private Optional<Instant> nextIsDue = Optional.empty();

        Versions(Path war, Path webapps) {
            this.war = war;
            this.webapps = webapps;
        }

        void deployNext() throws IOException {
            Path copy = Files.copy(war, war.resolveSibling("next.war"));
            Files.move(copy, webapps.resolve(nameOf(++latest) + ".war"), StandardCopyOption.ATOMIC_MOVE);
            nextIsDue = Optional.empty();
        }

        void answeredFrom(Path folder) throws IOException {
            if (nextIsDue.isEmpty() && folder.endsWith(nameOf(latest))) {
                Files.deleteIfExists(webapps.resolve(nameOf(latest - 1) + ".war"));
                deployments.incrementAndGet();
                nextIsDue = Optional.of(Instant.now().plus(redeployPause));
            } else if (nextIsDue.filter(Instant.now()::isAfter).isPresent()) {
                deployNext();
            }
        }

        /** Tomcat compares versions as text. */
        private static String nameOf(int version) {
            return String.format(Locale.ROOT, "shop##%06d", version);
        }
    }
}
