package io.nativescope.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A local Spark with off-heap memory, whose job leaves zstd streams open. The job is its own load. */
final class Spark implements Server {
    /** Those that {@code spark-submit} opens. */
    private static final String OPENS = """
            java.base/java.lang java.base/java.lang.invoke java.base/java.lang.reflect java.base/java.io
            java.base/java.net java.base/java.nio java.base/java.util java.base/java.util.concurrent
            java.base/java.util.concurrent.atomic java.base/jdk.internal.ref java.base/sun.nio.ch
            java.base/sun.nio.cs java.base/sun.security.action java.base/sun.util.calendar
            """;

    @Override
    public String name() {
        return "spark";
    }

    @Override
    public void start(Stage stage) throws IOException {
        Files.writeString(stage.work().resolve("spark.properties"), """
                spark.master=local[1]
                spark.driver.host=%1$s
                spark.driver.bindAddress=%1$s
                spark.ui.enabled=false
                spark.memory.offHeap.enabled=true
                spark.memory.offHeap.size=128m
                spark.sql.shuffle.partitions=2
                """.formatted(Stage.HOST));
        List<String> arguments = new ArrayList<>(Stage.moduleFlags("--add-opens", OPENS));
        Collections.addAll(
                arguments,
                "-Xmx600m",
                "-Dio.netty.tryReflectionSetAccessible=true",
                "-cp",
                Project.libraries(name()),
                "org.apache.spark.deploy.SparkSubmit",
                "--properties-file",
                "spark.properties",
                "--class",
                "example.SalesJob",
                Project.copyJar(name(), stage.work()));
        stage.startJvm(name(), arguments);
    }
}
