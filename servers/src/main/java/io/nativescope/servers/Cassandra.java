package io.nativescope.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One node with off-heap memtables, in the JVM of an application that keeps direct buffers. */
final class Cassandra implements Server {
    private static final String EXPORTS = """
            java.base/jdk.internal.misc java.management.rmi/com.sun.jmx.remote.internal.rmi
            java.management/com.sun.jmx.remote.security java.rmi/sun.rmi.registry java.rmi/sun.rmi.server
            java.sql/java.sql java.base/java.lang.ref jdk.unsupported/sun.misc
            """;
    private static final String OPENS = """
            java.base/java.lang.module java.base/jdk.internal.loader java.base/jdk.internal.ref
            java.base/jdk.internal.reflect java.base/jdk.internal.math java.base/jdk.internal.module
            java.base/jdk.internal.util.jar jdk.management/com.sun.management.internal java.base/sun.nio.ch
            java.base/java.io java.base/java.lang java.base/java.lang.reflect java.base/java.util java.base/java.nio
            java.base/java.util.concurrent java.base/java.util.concurrent.atomic
            """;

    @Override
    public String name() {
        return "cassandra";
    }

    @Override
    public void start(Stage stage) throws IOException, InterruptedException {
        int port = Stage.freePort();
        Path settings = Files.writeString(stage.work().resolve("cassandra.yaml"), settings(port));
        Path logging = Files.writeString(stage.work().resolve("logback.xml"), """
                <configuration>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                    <encoder><pattern>%level [%thread] %logger{0}: %msg%n</pattern></encoder>
                  </appender>
                  <root level="INFO"><appender-ref ref="out"/></root>
                </configuration>
                """);
        String logFlag = "-Dlogback.configurationFile=" + logging;
        String libraries = Project.libraries(name());
        String app = Project.copyJar(name(), stage.work()) + File.pathSeparator + libraries;

        List<String> arguments = new ArrayList<>(Stage.moduleFlags("--add-exports", EXPORTS));
        arguments.addAll(Stage.moduleFlags("--add-opens", OPENS));
        // With no port for JMX, Cassandra opens none.
        Collections.addAll(
                arguments,
                "-Xmx512m",
                "-javaagent:" + Path.of(libraries).resolveSibling("com.github.jbellis.jamm-0.4.0.jar"),
                "-Djdk.attach.allowAttachSelf=true",
                "-Dcassandra-foreground=yes",
                "-Dcassandra.config=" + settings.toUri(),
                "-Dcassandra.storagedir=data",
                "-Dcassandra.skip_wait_for_gossip_to_settle=0",
                logFlag,
                "-cp",
                app,
                "example.EmbeddedCassandra");
        stage.startJvm(name(), arguments);
        stage.awaitPort(port);
        stage.startClient(logFlag, "-cp", app, "example.RowClient", Integer.toString(port));
    }

    /** The time limits are long, so that a busy machine does not count as harm. */
    private static String settings(int port) throws IOException {
        return """
                cluster_name: shop
                num_tokens: 1
                partitioner: org.apache.cassandra.dht.Murmur3Partitioner
                endpoint_snitch: SimpleSnitch
                commitlog_sync: periodic
                commitlog_sync_period: 10000ms
                memtable_allocation_type: offheap_objects
                read_request_timeout: 60s
                write_request_timeout: 60s
                request_timeout: 60s
                listen_address: %1$s
                rpc_address: %1$s
                native_transport_port: %2$s
                storage_port: %3$s
                seed_provider:
                  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
                    parameters:
                      - seeds: "%1$s:%3$s"
                """.formatted(Stage.HOST, port, Stage.freePort());
    }
}
