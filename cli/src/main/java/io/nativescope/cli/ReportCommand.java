package io.nativescope.cli;

import io.nativescope.files.BadInput;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Reports on recordings, those of running and killed JVMs too.",
        footer = {
            "  nativescope report nativescope-out",
            "  nativescope report --from 14:00 --to -5m recordings/",
            "  nativescope report --output report.html app.jfr.gz",
            "  nativescope report --baseline known.json --output new.sarif recordings/"
        })
final class ReportCommand implements Callable<Integer> {
    @Mixin
    private Reporting reporting;

    @Mixin
    private WindowOptions window;

    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "A .jfr file, an hs_err file, or a folder to search for both.")
    private List<Path> paths;

    @Override
    public Integer call() throws BadInput {
        reporting.prepare();
        return reporting.report(paths, window, crashes -> {}, report -> Optional.empty());
    }
}
