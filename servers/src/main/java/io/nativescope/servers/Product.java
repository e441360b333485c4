package io.nativescope.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** The jars on trial. */
record Product(Path agent, Path cli) {
    static Product built() {
        return new Product(
                Project.ROOT.resolve("recorder-agent/target/nativescope-agent.jar"),
                Project.ROOT.resolve("cli/target/nativescope.jar"));
    }

    /** A build must not change the jars during a trial. */
    Product copyTo(Path folder) throws IOException {
        return new Product(
                Files.copy(agent, folder.resolve("nativescope-agent.jar")),
                Files.copy(cli, folder.resolve("nativescope.jar")));
    }

    String agentFlag(Path recordings) {
        return "-javaagent:" + agent + "=out=" + recordings.toString().replace(",", ",,");
    }

    List<String> command(String... arguments) {
        List<String> command = Child.smallJava("-jar", cli.toString());
        Collections.addAll(command, arguments);
        return command;
    }
}
