package io.nativescope.read;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.crash.CrashLog;
import io.nativescope.crash.LineNumbers;
import io.nativescope.probe.Probes;
import io.nativescope.terms.Blame;
import io.nativescope.terms.Frame;
import io.nativescope.terms.ReadMe;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The crash logs that belong to some recordings: those among them, and those to which a dead JVM's note leads. */
public final class Crashes {
    private static final Pattern LOG_NAME = Pattern.compile("(?i)hs_err_pid\\d+\\.log");
    private static final int MAX_MEGABYTES = 64;

    /** A file's time may be rounded down by this much. */
    private static final long SLACK_MILLIS = 2000;

    /** What the agent wrote into a JVM's folder. */
    private record Note(long jvm, long pid, Path folder, long time) {}

    private final List<Problem> problems;
    private final Map<Path, CrashLog> logs = new LinkedHashMap<>();
    private final Map<Path, Note> notes = new HashMap<>();
    private final List<Note> withoutLog = new ArrayList<>();
    private final List<PlainEvent> signalled = new ArrayList<>();

    public Crashes(List<Problem> problems) {
        this.problems = problems;
    }

    static boolean isNamedAsLog(Path file) {
        return LOG_NAME.matcher(file.getFileName().toString()).matches();
    }

    /** Returns whether the file is a crash log. One that was {@code asked} for must tell of a signal. */
    boolean addLog(Path file, boolean asked) {
        Optional<CrashLog> log = read(file);
        if (log.isPresent() && !log.get().signal().isEmpty()) {
            logs.put(real(file), log.get());
        } else if (log.isPresent() && asked) {
            problems.add(new Problem(
                    file.toString(), "this JVM did not die of a signal; the file's first lines say why it gave up"));
        }
        return log.isPresent();
    }

    /** Follows the note in a JVM's folder, if there is one. In a container each JVM has the same pid, so the latest wins a log. */
    public void addFolder(Path folder) {
        Path file = folder.resolve(ReadMe.FILE);
        List<String> lines;
        Note note;
        try {
            lines = TextFile.read(file, 1).lines().toList();
            note = new Note(
                    Long.parseLong(values(lines, ReadMe.JVM).findFirst().orElse("")),
                    Long.parseLong(values(lines, ReadMe.PID).findFirst().orElse("")),
                    Path.of(values(lines, ReadMe.FOLDER).findFirst().orElse("")),
                    file.toFile().lastModified());
        } catch (BadInput | IllegalArgumentException goneOrNotOurs) {
            return;
        }
        List<File> places = Stream.concat(
                        values(lines, ReadMe.CRASH_LOG).map(File::new),
                        Stream.of(new File(folder.toFile(), ReadMe.ABORT_LOG)))
                .toList();
        for (File place : places) {
            Optional<CrashLog> log = place.isFile() && place.lastModified() + SLACK_MILLIS >= note.time()
                    ? read(place.toPath())
                    : Optional.empty();
            if (log.isPresent() && log.get().pid() == note.pid()) {
                logs.put(real(place.toPath()), log.get());
                notes.merge(real(place.toPath()), note, (one, other) -> one.time() > other.time() ? one : other);
                return;
            }
        }
        withoutLog.add(note);
    }

    /** A process is known to have died of a signal. If it is one of these JVMs and has left no log, that is still a crash. */
    public void addSignal(long pid, String signal) {
        withoutLog.stream()
                .filter(note -> note.pid() == pid)
                .findFirst()
                .ifPresent(note -> signalled.add(new PlainEvent(
                        AgentEvents.CRASH,
                        System.currentTimeMillis(),
                        Map.of("jvm", note.jvm(), "pid", pid, "signal", signal, "message", "it left no crash log"))));
    }

    public boolean isEmpty() {
        return logs.isEmpty() && signalled.isEmpty();
    }

    /** Each crash, as the event that {@link AgentEvents.Crash} describes. */
    public List<PlainEvent> events() {
        return Stream.concat(logs.keySet().stream().map(this::event), signalled.stream())
                .toList();
    }

    private PlainEvent event(Path file) {
        CrashLog log = logs.get(file);
        Note note = notes.getOrDefault(file, new Note(0, log.pid(), file.getParent(), 0));
        Map<String, Object> fields = new HashMap<>(Map.of(
                "jvm",
                note.jvm(),
                "pid",
                log.pid(),
                "signal",
                log.signal(),
                "message",
                log.message(),
                "thread",
                log.thread(),
                "nativeStack",
                log.nativeStack(),
                "log",
                file.toString()));
        try (LineNumbers classes = new LineNumbers(log.classPath(), note.folder())) {
            List<Frame> frames = classes.resolve(log.javaStack());
            List<String> libraries = Probes.LISTED.stream()
                    .flatMap(probe -> probe.packages().stream())
                    .toList();
            int site = Blame.site(frames, 0, frame -> frame.isIn(libraries) && !classes.isOwn(frame));
            int caller = Blame.caller(frames, site, classes::isOwn);
            fields.put("stack", frames.stream().map(Frame::toString).collect(Collectors.joining("\n")));
            fields.put("site", site < 0 ? "" : frames.get(site).toString());
            fields.put("caller", caller < 0 ? "" : frames.get(caller).toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new PlainEvent(AgentEvents.CRASH, file.toFile().lastModified(), fields);
    }

    private static Stream<String> values(List<String> lines, String start) {
        return lines.stream().filter(line -> line.startsWith(start)).map(line -> line.substring(start.length()));
    }

    private static Optional<CrashLog> read(Path file) {
        try {
            return CrashLog.parse(TextFile.read(file, MAX_MEGABYTES));
        } catch (BadInput noLog) {
            return Optional.empty();
        }
    }

    private static Path real(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException gone) {
            return file.toAbsolutePath();
        }
    }
}
