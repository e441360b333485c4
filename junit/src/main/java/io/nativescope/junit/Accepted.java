package io.nativescope.junit;

import io.nativescope.analysis.Rules;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.files.BadInput;
import io.nativescope.files.Suppressions;
import java.lang.annotation.Annotation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** What a test accepts: by its annotations, by those of its classes, and by the configuration. */
record Accepted(List<Path> files, List<String> lines) {
    private static final Map<Accepted, Suppressions> READ = new ConcurrentHashMap<>();

    /** Throws if a file or a line is wrong, since that must not wait for the first leak. */
    static Suppressions by(ExtensionContext context) {
        List<Path> files = Stream.concat(
                        marks(context, NoNativeLeaks.class).flatMap(mark -> Stream.of(mark.suppressions())),
                        context.getConfigurationParameter("nativescope.suppressions").stream()
                                .flatMap(list -> Stream.of(list.split(","))))
                .filter(name -> !name.isBlank())
                .map(name -> Path.of(name.strip()))
                .toList();
        List<String> lines = marks(context, MisusesOnPurpose.class)
                .flatMap(mark -> mark.value().length > 0
                        ? Stream.of(mark.value())
                        : Rules.ALL.stream().filter(Rule::canCrash).map(Rule::id))
                .toList();
        return READ.computeIfAbsent(new Accepted(files, lines), Accepted::read);
    }

    private static <A extends Annotation> Stream<A> marks(ExtensionContext context, Class<A> type) {
        return Stream.iterate(
                        context, Objects::nonNull, each -> each.getParent().orElse(null))
                .flatMap(each -> AnnotationSupport.findAnnotation(each.getElement(), type).stream());
    }

    private Suppressions read() {
        try {
            return Suppressions.read(files).and(Suppressions.parse("@MisusesOnPurpose", String.join("\n", lines)));
        } catch (BadInput e) {
            throw new ExtensionConfigurationException(e.getMessage());
        }
    }
}
