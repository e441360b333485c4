package io.nativescope.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.files.BadInput;
import io.nativescope.format.Terminal;
import io.nativescope.launch.WorkingFolder;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code nativescope} command. */
@Command(
        name = "nativescope",
        description = "Names the Java line behind native leaks, stalls and memory corruption.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        usageHelpWidth = 100,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:no warning, or none that is new",
            "1:warnings, from run, report and attach",
            "2:wrong usage, or something could not be read or judged"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  nativescope run -- java -jar app.jar",
            "  nativescope run -- mvn test",
            "  nativescope report --format json recordings/"
        })
public final class Main implements Callable<Integer> {
    static final int CLEAN = 0;
    static final int WARNINGS = 1;
    static final int NOT_JUDGED = 2;

    private static final List<Class<?>> COMMANDS = List.of(
            RunCommand.class,
            ReportCommand.class,
            TopCommand.class,
            DiffCommand.class,
            WatchCommand.class,
            AttachCommand.class,
            MergeCommand.class,
            ProbeCommand.class,
            CompletionCommand.class);

    @Spec
    private CommandSpec spec;

    private Main() {}

    public static void main(String[] args) {
        // picocli would load the classes for options of these types, which there are none of.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        PrintWriter out = new PrintWriter(System.out, false, UTF_8);
        int status = execute(out, new PrintWriter(System.err, true, UTF_8), args);
        out.flush();
        System.exit(status);
    }

    /** Runs a command line, and returns its exit status. */
    public static int execute(PrintWriter out, PrintWriter err, String... args) {
        CommandLine commandLine = new CommandLine(new Main());
        commandsFor(args).forEach(commandLine::addSubcommand);
        commandLine
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .registerConverter(Path.class, WorkingFolder::resolve)
                .setColorScheme(CommandLine.Help.defaultColorScheme(
                        Screen.hasColour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(Main::wrongUsage)
                .setExecutionExceptionHandler(Main::failed);
        Optional.ofNullable(commandLine.getSubcommands().get("run")).ifPresent(run -> run.setStopAtPositional(true));
        try {
            return commandLine.execute(args);
        } catch (OutOfMemoryError e) {
            say(
                    commandLine,
                    "there is not enough heap to judge this; give java more with -Xmx, or name fewer recordings");
            return NOT_JUDGED;
        }
    }

    /** Building the commands that are not wanted would take a tenth of a short report's time. */
    private static List<Class<?>> commandsFor(String... args) {
        for (Class<?> command : COMMANDS) {
            if (args.length > 0
                    && command != CompletionCommand.class
                    && command.getAnnotation(Command.class).name().equals(args[0])) {
                return List.of(command);
            }
        }
        return COMMANDS;
    }

    @Override
    public Integer call() {
        spec.commandLine().usage(spec.commandLine().getErr());
        return NOT_JUDGED;
    }

    static void say(CommandLine command, Object message) {
        command.getErr().println("nativescope: " + Terminal.safe(message.toString()));
    }

    private static int wrongUsage(ParameterException e, String[] args) {
        CommandLine command = e.getCommandLine();
        say(command, e.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(e, command.getErr());
        command.getErr().println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return NOT_JUDGED;
    }

    /** Bad input gets one line. Anything else is a bug, and gets its stack trace. */
    private static int failed(Exception e, CommandLine command, CommandLine.ParseResult parsed) {
        if (e instanceof BadInput) {
            say(command, e.getMessage());
        } else {
            say(command, "internal error");
            e.printStackTrace(command.getErr());
        }
        return NOT_JUDGED;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"nativescope " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
