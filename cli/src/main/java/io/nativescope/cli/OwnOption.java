package io.nativescope.cli;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.event.Window;
import io.nativescope.terms.Frame;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that names the application's code. */
final class OwnOption {
    @Option(
            names = "--own",
            paramLabel = "PACKAGE",
            description =
                    "A package of the application's own code. May be repeated. Default: what the agent took for it.")
    private List<String> packages = new ArrayList<>();

    Analysis analysis(Window window) {
        return new Analysis(packages.stream().map(Frame::packageAsTyped).toList(), window);
    }
}
