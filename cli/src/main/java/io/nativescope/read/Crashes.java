package io.nativescope.read;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.DeathEvents;
import io.nativescope.analysis.event.PlainEvent;
import io.nativescope.analysis.jvm.Ending;
import io.nativescope.crash.CrashLog;
import io.nativescope.crash.GoneMemory;
import io.nativescope.crash.LineNumbers;
import io.nativescope.files.BadInput;
import io.nativescope.files.DebugInfo;
import io.nativescope.files.Problem;
import io.nativescope.files.TextFile;
import io.nativescope.probe.Probes;
import io.nativescope.terms.Blame;
import io.nativescope.terms.Frame;
import io.nativescope.terms.Liveness;
import io.nativescope.terms.ReadMe;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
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

/** What became of the JVMs of some recordings: whether they still run, and the crash logs among them or to which a note leads. */
public final class Crashes {
    private static final Pattern LOG_NAME = Pattern.compile("(?i)hs_err_pid\\d+\\.log");
    private static final int MAX_MEGABYTES = 64;

    /** A file's time may be rounded down by this much. */
    private static final long SLACK_MILLIS = 2000;

    /** What the agent wrote into a JVM's folder. */
    private record Note(long jvm, long pid, Path folder, long time, Optional<GoneMemory> gone) {}

    private final List<Problem> problems;
    private final Map<Path, CrashLog> logs = new LinkedHashMap<>();
    private final Map<Path, Note> notes = new HashMap<>();
    private final Map<Note, Liveness> withoutLog = new LinkedHashMap<>();
    private final List<PlainEvent> signalled = new ArrayList<>();

    public Crashes(List<Problem> problems) {
        this.problems = problems;
    }

    static boolean isNamedAsLog(Path file) {
        return LOG_NAME.matcher(file.getFileName().toString()).matches();
    }

    /** Returns whether the file is a crash log. One that was {@code asked} for must tell of a signal or of a lack of memory. */
    boolean addLog(Path file, boolean asked) {
        Optional<CrashLog> log = read(file);
        if (log.isPresent() && log.get().hasCause()) {
            logs.put(real(file), log.get());
        } else if (log.isPresent() && asked) {
            problems.add(
                    new Problem(
                            file.toString(),
                            "this JVM did not die of a signal or run out of memory; the file's first lines say why it gave up"));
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
                    file.toFile().lastModified(),
                    text(folder.resolve(ReadMe.GONE_LOG)).flatMap(GoneMemory::parse));
        } catch (BadInput | IllegalArgumentException goneOrNotOurs) {
            return;
        }
        // Asked first, since a JVM writes its log before it dies.
        Liveness liveness = Liveness.of(file);
        List<File> places = Stream.concat(
                        values(lines, ReadMe.CRASH_LOG).map(File::new),
                        Stream.of(new File(folder.toFile(), ReadMe.ABORT_LOG)))
                .toList();
        for (File place : places) {
            Optional<CrashLog> log = place.isFile() && place.lastModified() + SLACK_MILLIS >= note.time()
                    ? read(place.toPath())
                    : Optional.empty();
            if (log.isPresent()
                    && log.get().pid() == note.pid()
                    && log.get().hasCause()
                    && liveness != Liveness.RUNNING) {
                logs.put(real(place.toPath()), log.get());
                notes.merge(real(place.toPath()), note, (one, other) -> one.time() > other.time() ? one : other);
                return;
            }
        }
        withoutLog.put(note, liveness);
    }

    /** A JVM that aborts after its last snapshot has removed its note, and leaves only this log in its folder. */
    public void addLateAbort(Path folder) {
        Path log = folder.resolve(ReadMe.ABORT_LOG);
        if (Files.isRegularFile(log)) {
            addLog(log, false);
        }
    }

    /** The JVM with this process id is known to have died of a signal. If it has left no log, that is still a crash. */
    public void addSignal(long pid, String signal) {
        // A JVM that crashes after its last snapshot has removed its note.
        Path usualLog = Path.of("hs_err_pid" + pid + ".log");
        if (logs.values().stream().noneMatch(log -> log.pid() == pid) && !addLog(usualLog, false)) {
            signalled.add(new PlainEvent(
                    AgentEvents.CRASH,
                    System.currentTimeMillis(),
                    Map.of("pid", pid, "signal", signal, "message", "it left no crash log")));
        }
    }

    public boolean isEmpty() {
        return logs.isEmpty() && signalled.isEmpty();
    }

    /** The events that {@link DeathEvents.Fate} and {@link DeathEvents.Crash} describe. */
    public List<PlainEvent> events() {
        Stream<PlainEvent> fates = withoutLog.entrySet().stream()
                .filter(each -> each.getValue() != Liveness.UNKNOWN)
                .map(each -> new PlainEvent(
                        AgentEvents.FATE,
                        each.getKey().time(),
                        Map.of(
                                "jvm",
                                each.getKey().jvm(),
                                "pid",
                                each.getKey().pid(),
                                "ending",
                                (each.getValue() == Liveness.DEAD ? Ending.KILLED : Ending.RUNNING).id())));
        return Stream.of(fates, logs.keySet().stream().map(this::event), signalled.stream())
                .flatMap(some -> some)
                .toList();
    }

    private PlainEvent event(Path file) {
        CrashLog log = logs.get(file);
        Note note = notes.getOrDefault(file, new Note(log.jvm(), log.pid(), file.getParent(), 0, Optional.empty()));
        Map<String, Object> fields = new HashMap<>(Map.of(
                "jvm",
                note.jvm(),
                "pid",
                log.pid(),
                "signal",
                log.signal(),
                "outOfMemory",
                log.outOfMemory(),
                "message",
                log.message(),
                "thread",
                log.thread(),
                "nativeStack",
                withFiles(log, file.toFile().lastModified()),
                "log",
                file.toString()));
        try (LineNumbers classes = new LineNumbers(log.classPath(), note.folder())) {
            List<Frame> frames = classes.resolve(log.javaStack());
            putStack(frames, classes, fields, "stack", "site", "caller");
            // A bus error is of a file that has been cut short, at an address that has been mapped again.
            note.gone().filter(gone -> log.signal().equals("SIGSEGV")).ifPresent(gone -> {
                fields.putAll(Map.of(
                        "goneHow", gone.how(), "goneDetail", gone.detail(), "goneNativeStack", gone.nativeStack()));
                putStack(
                        gone.inSameCall() ? frames : gone.stack(),
                        classes,
                        fields,
                        "goneStack",
                        "goneSite",
                        "goneCaller");
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new PlainEvent(AgentEvents.CRASH, file.toFile().lastModified(), fields);
    }

    private static void putStack(
            List<Frame> frames,
            LineNumbers classes,
            Map<String, Object> fields,
            String stackKey,
            String siteKey,
            String callerKey) {
        List<String> libraries = Probes.LISTED.stream()
                .flatMap(probe -> probe.packages().stream())
                .toList();
        int site = Blame.site(frames, 0, frame -> frame.isIn(libraries) && !classes.isOwn(frame));
        int caller = Blame.caller(frames, site, classes::isOwn);
        fields.put(stackKey, frames.stream().map(Frame::toString).collect(Collectors.joining("\n")));
        fields.put(siteKey, site < 0 ? "" : frames.get(site).toString());
        fields.put(callerKey, caller < 0 ? "" : frames.get(caller).toString());
    }

    /** The native stack, in which a library has its build and its path if that file is still the one that was mapped. */
    private static String withFiles(CrashLog log, long time) {
        return log.nativeStack()
                .lines()
                .map(frame -> frame
                        + Optional.ofNullable(log.libraries().get(frame.split("\t")[0]))
                                .flatMap(library -> DebugInfo.buildOf(library.path(), library.inode(), time)
                                        .map(build -> '\t' + build + '\t' + library.path()))
                                .orElse(""))
                .collect(Collectors.joining("\n"));
    }

    private static Stream<String> values(List<String> lines, String start) {
        return lines.stream().filter(line -> line.startsWith(start)).map(line -> line.substring(start.length()));
    }

    private static Optional<CrashLog> read(Path file) {
        return text(file).flatMap(CrashLog::parse);
    }

    private static Optional<String> text(Path file) {
        try {
            return Optional.of(TextFile.read(file, MAX_MEGABYTES));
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
