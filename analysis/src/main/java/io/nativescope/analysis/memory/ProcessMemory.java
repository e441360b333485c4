package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Latest;
import io.nativescope.analysis.trend.Point;
import io.nativescope.analysis.trend.Series;
import io.nativescope.terms.Part;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The size of one JVM's process over time, and its parts. */
public final class ProcessMemory {
    private static final Pattern LIBRARY = Pattern.compile("(?m)^(.*)\t(\\d{1,18})$");
    private static final int MAX_LIBRARIES = 200;

    /** The process as seen with or without the hooks on the allocator. A JVM's first snapshot may come before them. */
    private static final class View {
        final Map<Part, Series> parts = new EnumMap<>(Part.class);
        final Series resident = new Series();
        final Series outsideJava = new Series();
        final Series uncertainty = new Series();
    }

    private final Series direct = new Series();
    private final Series handles = new Series();
    private final Series threads = new Series();
    private final Map<String, Series> libraries = new TreeMap<>();
    private final View rough = new View();
    private final View hooked = new View();
    private final Latest<AgentEvents.Memory> last = new Latest<>();

    public ProcessMemory(Router router) {
        router.on(AgentEvents.Memory.class, this::add);
    }

    private void add(AgentEvents.Memory event) {
        long time = event.time();
        direct.add(time, event.direct());
        handles.add(time, event.handles());
        if (event.resident() > 0) {
            last.offer(time, event);
            threads.add(time, event.threads());
            View view = event.stacks() > 0 ? hooked : rough;
            Map<Part, Long> parts = Part.split(new Part.Figures(
                    event.resident(),
                    event.anonymous(),
                    event.mapped(),
                    event.heapResident(),
                    event.heapTouched(),
                    event.stacks(),
                    event.direct(),
                    event.nonHeap(),
                    event.jvmOther(),
                    event.allocatorKept(),
                    event.malloc()));
            parts.forEach((part, bytes) ->
                    view.parts.computeIfAbsent(part, key -> new Series()).add(time, bytes));
            view.resident.add(time, event.resident());
            boolean exact = event.heapResident() > 0;
            view.outsideJava.add(
                    time,
                    event.anonymous()
                            - (exact ? event.heapResident() : event.heapTouched())
                            - event.nonHeap()
                            - event.direct());
            // The JVM's own native memory grows with its classes and its heap, and the heap's part may be an estimate.
            view.uncertainty.add(
                    time,
                    2 * event.nonHeap()
                            + (exact
                                    ? event.heapCommitted() / 16
                                    : event.heapTouched() / 4 + event.heapCommitted() / 4));
            addLibraries(event, (double) parts.get(Part.MALLOC) / Math.max(1, event.malloc()));
        }
    }

    private void addLibraries(AgentEvents.Memory event, double residentShare) {
        LIBRARY.matcher(event.mallocByLibrary())
                .results()
                .filter(line -> libraries.size() < MAX_LIBRARIES || libraries.containsKey(line.group(1)))
                .forEach(line -> libraries
                        .computeIfAbsent(line.group(1), name -> new Series())
                        .add(event.time(), Math.round(residentShare * Long.parseLong(line.group(2)))));
    }

    private View view() {
        return isHooked() ? hooked : rough;
    }

    /** Whether the allocator was watched. Otherwise most native memory is in the rest. */
    public boolean isHooked() {
        return !hooked.parts.isEmpty();
    }

    public Series resident() {
        return view().resident;
    }

    public Series part(Part part) {
        return view().parts.getOrDefault(part, new Series());
    }

    /** Each library's part of {@link Part#MALLOC}, at the times of {@link #resident}. */
    public Map<String, List<Point>> libraries() {
        Map<String, List<Point>> points = new TreeMap<>();
        List<Point> times = resident().points();
        libraries.forEach((name, series) -> {
            Map<Long, Long> known = series.points().stream().collect(Collectors.toMap(Point::time, Point::value));
            points.put(
                    name,
                    times.stream()
                            .map(point -> new Point(point.time(), known.getOrDefault(point.time(), 0L)))
                            .toList());
        });
        return points;
    }

    /** The private memory beyond the heap, classes, code and direct buffers. */
    public Series outsideJava() {
        return view().outsideJava;
    }

    /** A figure by whose rise {@link #outsideJava} may rise for the JVM's own good reasons. */
    public Series uncertainty() {
        return view().uncertainty;
    }

    public Series direct() {
        return direct;
    }

    public Series handles() {
        return handles;
    }

    public Series threads() {
        return threads;
    }

    public Optional<MemoryAccount.Limit> limit() {
        return Optional.ofNullable(last.value())
                .filter(event -> event.containerLimit() > 0)
                .map(event -> {
                    long room = Math.max(0, event.containerLimit() - event.containerUsed());
                    return new MemoryAccount.Limit(
                            event.containerLimit(),
                            event.containerUsed(),
                            bytesPerSecond().map(rate -> Duration.ofSeconds(Math.round(room / rate))));
                });
    }

    /** The kernel can drop mapped files, and the heap stops at its own limit, so only other growth leads to the end. */
    private Optional<Double> bytesPerSecond() {
        return Stream.of(outsideJava(), direct, part(Part.CLASSES_AND_CODE))
                .flatMap(series -> Growth.find(series, 0, 8 << 20).stream())
                .filter(growth -> growth.over().toSeconds() >= 10)
                .map(Growth::perSecond)
                .reduce(Double::sum);
    }
}
