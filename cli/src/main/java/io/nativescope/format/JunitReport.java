package io.nativescope.format;

import io.nativescope.analysis.Finding;
import io.nativescope.analysis.Rules;
import io.nativescope.analysis.rule.Rule;
import io.nativescope.files.Sources;
import io.nativescope.gate.Standing;
import io.nativescope.gate.Verdict;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** JUnit XML: a test case for each finding, for each file that could not be read, and for each rule that found nothing. */
final class JunitReport {
    /** {@code outcome} is the name of the element inside the case, or empty for a pass. */
    private record Case(String group, String name, String outcome, String message, String text) {}

    private JunitReport() {}

    static void write(Verdict verdict, Sources sources, PrintWriter out) {
        List<Case> cases = namedApart(cases(verdict, sources));
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeStartElement("testsuites");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", "nativescope");
            xml.writeAttribute("tests", Integer.toString(cases.size()));
            xml.writeAttribute("failures", count(cases, "failure"));
            xml.writeAttribute("errors", count(cases, "error"));
            xml.writeAttribute("skipped", count(cases, "skipped"));
            for (Case each : cases) {
                write(each, xml);
            }
            xml.writeStartElement("system-out");
            xml.writeCharacters(
                    Footer.lines(verdict).stream().map(Terminal::safe).collect(Collectors.joining("\n")));
            xml.writeEndDocument();
            xml.flush();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        out.println();
    }

    private static List<Case> cases(Verdict verdict, Sources sources) {
        List<Case> cases = new ArrayList<>();
        Set<Rule> silent = new LinkedHashSet<>(Rules.ALL);
        for (Verdict.Judged judged : verdict.byLine()) {
            Finding finding = judged.finding();

            String outcome =
                    judged.fails() ? "failure" : judged.standing() == Standing.KNOWN ? "skipped" : "system-out";
            cases.add(new Case(
                    finding.rule().id(), name(finding), outcome, finding.headline(), TextReport.of(judged, sources)));
            silent.remove(finding.rule());
        }
        verdict.suppressed()
                .forEach(each -> cases.add(new Case(
                        each.finding().rule().id(),
                        name(each.finding()),
                        "skipped",
                        "suppressed by " + each.by(),
                        "")));
        verdict.problems()
                .forEach(problem -> cases.add(new Case("recordings", problem.file(), "error", problem.cause(), "")));
        for (Rule rule : silent) {
            cases.add(rule.notApplicable(verdict.recordings())
                    .map(blind -> new Case(rule.id(), rule.title(), "skipped", blind.reason(), ""))
                    .orElse(new Case(rule.id(), rule.title(), "", "", "")));
        }
        return cases;
    }

    /** CI servers show only one of several cases with one name. */
    private static List<Case> namedApart(List<Case> cases) {
        Map<List<String>, Integer> seen = new HashMap<>();
        return cases.stream()
                .map(each -> {
                    int number = seen.merge(List.of(each.group(), each.name()), 1, Integer::sum);
                    return number == 1
                            ? each
                            : new Case(
                                    each.group(),
                                    each.name() + " #" + number,
                                    each.outcome(),
                                    each.message(),
                                    each.text());
                })
                .toList();
    }

    /** CI servers follow a case by its name, so it has no count and no line. */
    private static String name(Finding finding) {
        return finding.kind()
                + finding.leading().lead().map(site -> " in " + site.function()).orElse("")
                + (finding.tests().certain().size() == 1
                        ? ", from " + finding.tests().certain().first()
                        : "") + " (" + finding.fingerprint()
                + ')';
    }

    private static void write(Case each, XMLStreamWriter xml) throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", "nativescope." + each.group());
        xml.writeAttribute("name", Terminal.safe(each.name()));
        if (!each.outcome().isEmpty()) {
            xml.writeStartElement(each.outcome());
            if (!each.outcome().equals("system-out")) {
                xml.writeAttribute("message", Terminal.safe(each.message()));
            }
            xml.writeCharacters(each.text());
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    private static String count(List<Case> cases, String outcome) {
        return Long.toString(
                cases.stream().filter(each -> each.outcome().equals(outcome)).count());
    }
}
