package io.nativescope.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** A broker, and a Streams application with RocksDB that leaves iterators open. */
final class Kafka implements Server {
    private static final String CLUSTER_ID = "bmF0aXZlc2NvcGUta2Fma2";

    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public void start(Stage stage) throws IOException, InterruptedException {
        int port = Stage.freePort();
        String address = Stage.HOST + ':' + port;
        Files.writeString(
                stage.work().resolve("broker.properties"), """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
                advertised.listeners=PLAINTEXT://%1$s
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@%2$s
                log.dirs=broker-data
                auto.create.topics.enable=false
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=4
                """.formatted(address, Stage.HOST + ':' + Stage.freePort()));
        String libraries = Project.libraries(name());
        String app = Project.copyJar(name(), stage.work()) + File.pathSeparator + libraries;

        stage.run(
                "format",
                Child.smallJava(
                        "-cp",
                        libraries,
                        "kafka.tools.StorageTool",
                        "format",
                        "-t",
                        CLUSTER_ID,
                        "-c",
                        "broker.properties"));
        stage.startJvm("broker", List.of("-Xmx256m", "-cp", libraries, "kafka.Kafka", "broker.properties"));
        stage.awaitPort(port);
        stage.startJvm("streams", List.of("-Xmx128m", "-cp", app, "example.OrderCounter", address));
        stage.await("the store", () -> Files.exists(stage.work().resolve("data/order-counter/0_0/rocksdb")));
        stage.startClient("-cp", app, "example.OrderClient", address);
    }
}
