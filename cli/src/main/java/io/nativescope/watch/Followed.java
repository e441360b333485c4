package io.nativescope.watch;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Source;
import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Event;
import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.analysis.jvm.RecordedJvm;
import io.nativescope.analysis.rule.Thresholds;
import io.nativescope.files.Problem;
import io.nativescope.gate.Gate;
import io.nativescope.gate.Verdict;
import io.nativescope.read.Crashes;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One JVM, which is judged again whenever it has recorded something new. */
final class Followed implements AutoCloseable {
    /** An analysis forgets no site, so one that spanned weeks would grow for ever. */
    private static final long GENERATION_MILLIS = TimeUnit.HOURS.toMillis(3);

    /** JFR writes every second. */
    private static final long SILENCE_MILLIS = 15_000;

    /** An analysis, and the time of its first event. */
    private record Generation(Analysis analysis, Source source, long start) {}

    final Feed feed;
    private final Path folder;
    private final Deque<Generation> generations = new ArrayDeque<>();
    private final List<Problem> problems = new ArrayList<>();
    private boolean hasNews;
    private boolean hasEnding;
    private boolean isOver;
    private List<PlainEvent> fates = List.of();
    private Status status;

    /** {@code file} is the JVM's {@code .jfr}, which is empty until it ends. */
    Followed(File file) {
        feed = new Feed(file, this::accept);
        folder = Feed.folderOf(file).toPath();
    }

    private synchronized void accept(Event event) {
        boolean endsChunk = event.type().equals(AgentEvents.CHUNK_END);
        if (generations.isEmpty()) {
            begin(event.time());
        }
        generations.forEach(generation -> generation.source().accept(event));
        hasNews |= endsChunk || event.type().equals(AgentEvents.SNAPSHOT);
        // Each chunk stands alone, so a new analysis can begin with any.
        if (endsChunk && event.time() - generations.getLast().start() >= GENERATION_MILLIS) {
            begin(event.time());
        }
    }

    private void begin(long time) {
        Analysis analysis = new Analysis();
        generations.add(new Generation(analysis, analysis.source(), time));
        if (generations.size() > 2) {
            generations.removeFirst();
        }
    }

    /** Follows the JVM's files, and judges it again if there is anything new. Returns nothing until it has recorded. */
    synchronized Optional<Status> update(long silentFor, Thresholds thresholds, Gate gate) {
        if (isOver) {
            return Optional.of(status);
        }
        feed.follow(silentFor < SILENCE_MILLIS, !hasEnding && !hasNews);
        boolean isQuiet = silentFor > SILENCE_MILLIS / 5;
        if (isQuiet) {
            addFate();
        }
        boolean writes = !feed.readsFile() && silentFor < SILENCE_MILLIS;
        if (!generations.isEmpty()
                && (hasNews || status != null && status.isAlive() != (writes && !hasEnding))
                && !feed.isBusy()) {
            judge(writes, thresholds, gate, isQuiet);
        }
        if (hasEnding && feed.isDrained() && !hasNews) {
            // Its status is final, and takes far less memory than its parser and its analysis.
            isOver = true;
            feed.close();
            generations.clear();
        }
        return Optional.ofNullable(status);
    }

    private void judge(boolean writes, Thresholds thresholds, Gate gate, boolean soughtCrashLog) {
        Analysis analysis = generations.getFirst().analysis();
        Optional<RecordedJvm> recorded = analysis.jvms().stream().findFirst();
        // JFR tells of a crash before its log is written, and the finding would end at once and give way to a better
        // one.
        if (!soughtCrashLog && recorded.filter(jvm -> jvm.ending().isDeath()).isPresent()) {
            return;
        }
        hasNews = false;
        Verdict verdict = gate.judge(analysis.report(thresholds), List.of(), List.of());
        recorded.ifPresent(jvm -> {
            hasEnding = jvm.ending().wasRecorded() || jvm.ending().isDeath();
            status = Status.of(
                    jvm,
                    writes && !hasEnding,
                    verdict.findings().stream().map(Verdict.Judged::finding).toList(),
                    analysis);
        });
    }

    private void addFate() {
        if (fates.stream().anyMatch(fate -> fate.type().equals(AgentEvents.CRASH))) {
            return;
        }
        Crashes crashes = new Crashes(problems);
        crashes.addFolder(folder);
        crashes.addLateAbort(folder);
        List<PlainEvent> now = crashes.events();
        for (PlainEvent fate : now.equals(fates) ? List.<PlainEvent>of() : now) {
            if (generations.isEmpty()) {
                begin(fate.time());
            }
            generations.getFirst().analysis().addFate(fate);
            hasNews = true;
        }
        fates = now;
    }

    /** Why it is not seen whole just now. A JVM that has ended hides nothing more. */
    synchronized List<Blindness> blindness(long silentFor) {
        List<Blindness> all = new ArrayList<>();
        if (hasEnding || feed.readsFile()) {
            return all;
        }
        if (silentFor >= SILENCE_MILLIS) {
            all.add(new Blindness(Blindness.Reason.SILENT, "it records nothing, and is not known to have ended"));
        } else if (feed.isBroken()) {
            all.add(new Blindness(Blindness.Reason.UNREADABLE, "its latest events cannot be read"));
        }
        if (status != null) {
            Blindness.of(status.jvm()).forEach(all::add);
        }
        return all;
    }

    /** What could not be read. */
    synchronized Stream<Problem> problems() {
        List<Problem> all = new ArrayList<>(problems);
        problems.clear();
        return Stream.concat(all.stream(), feed.problems());
    }

    @Override
    public void close() {
        feed.close();
    }
}
