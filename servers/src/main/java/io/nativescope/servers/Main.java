package io.nativescope.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the trials of the chosen servers at the same time. */
@Command(
        name = "scripts/test-servers",
        description =
                "Tries the agent on real servers, first healthy and then with a planted leak. A phase of 0 minutes is skipped.",
        footer = "Exits with 0 if every target holds, 1 if one does not, and 2 on trouble.",
        sortOptions = false,
        exitCodeOnExecutionException = Main.TROUBLE)
public final class Main implements Callable<Integer> {
    static final int MISSED = 1;
    static final int TROUBLE = 2;

    private static final List<Server> SERVERS = List.of(
            new Kafka(),
            new WebFlux("leak"),
            new WebFlux("dropped"),
            new WebFlux("kept"),
            new Tomcat(Duration.ofSeconds(25)),
            new Spark(),
            new Cassandra());

    @Parameters(
            paramLabel = "SERVER",
            description = "kafka, webflux, webflux-dropped, webflux-kept, tomcat, spark or cassandra. Default: all.")
    private List<String> names = SERVERS.stream().map(Server::name).collect(Collectors.toList());

    @Option(
            names = "--attach",
            paramLabel = "MINUTES",
            description = "The attach to a healthy server that has no agent. Default: 1.")
    private double attach = 1;

    @Option(
            names = "--healthy",
            paramLabel = "MINUTES",
            description = "From the start with the agent until the leak. Default: 30.")
    private double healthy = 30;

    @Option(
            names = "--leak",
            paramLabel = "MINUTES",
            description = "The longest wait for the leak's warning. Default: 15.")
    private double leak = 15;

    @Option(
            names = "--agent",
            paramLabel = "JAR",
            description = "Default: the built one. An attach uses the agent that --cli carries.")
    private Path agent = Product.built().agent();

    @Option(names = "--cli", paramLabel = "JAR", description = "Default: the built one.")
    private Path cli = Product.built().cli();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder for the recordings and logs. Default: in target/servers.")
    private Path out = Project.ROOT
            .resolve("target/servers")
            .resolve(LocalDateTime.now().format(DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss")));

    @Option(names = "--help", usageHelp = true, description = "Shows this.")
    private boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main()).execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Phases phases = new Phases(minutes(attach), minutes(healthy), minutes(leak));
        require(attach + healthy + leak > 0, "Every phase is skipped");
        List<Server> servers =
                SERVERS.stream().filter(server -> names.contains(server.name())).toList();
        for (String name : names) {
            require(servers.stream().map(Server::name).anyMatch(name::equals), "There is no server " + name);
        }
        for (Path jar : List.of(agent, cli)) {
            require(Files.isRegularFile(jar), "There is no file " + jar);
        }
        Path folder = Files.createDirectories(out.toAbsolutePath().normalize());
        require(folder.toFile().list().length == 0, folder + " is not empty");
        Product product = new Product(agent, cli).copyTo(folder);
        System.err.println("The recordings and logs go to " + folder);

        List<Callable<Result>> trials = new ArrayList<>();
        servers.forEach(server -> trials.add(new Trial(server, product, phases, folder.resolve(server.name()))::run));
        List<Result> results = new ArrayList<>();
        for (Future<Result> result : Executors.newCachedThreadPool().invokeAll(trials)) {
            results.add(result.get());
        }
        String table = Table.of(results);
        System.out.print(table);
        Files.writeString(folder.resolve("results.md"), table);
        return results.stream().mapToInt(Result::exitStatus).max().orElseThrow();
    }

    private Duration minutes(double minutes) {
        require(minutes >= 0, "A phase cannot take " + minutes + " minutes");
        return Duration.ofSeconds((long) Math.ceil(minutes * 60));
    }

    private void require(boolean holds, String complaint) {
        if (!holds) {
            throw new CommandLine.ParameterException(new CommandLine(new Main()), complaint);
        }
    }
}
