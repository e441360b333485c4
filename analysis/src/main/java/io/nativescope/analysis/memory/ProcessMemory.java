package io.nativescope.analysis.memory;

import io.nativescope.analysis.event.AgentEvents;
import io.nativescope.analysis.event.Router;
import io.nativescope.analysis.trend.Growth;
import io.nativescope.analysis.trend.Latest;
import io.nativescope.analysis.trend.Point;
import io.nativescope.analysis.trend.Series;
import io.nativescope.terms.Figures;
import io.nativescope.terms.History;
import io.nativescope.terms.Part;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The size of one JVM's process over time, and its parts. */
public final class ProcessMemory {
    private static final Pattern LIBRARY = Pattern.compile("(?m)^(.*)\t(\\d{1,18})$");
    private static final int MAX_LIBRARIES = 200;
    private static final long UNRECORDED_MILLIS = 3000;
    private static final double FULL_SHARE = 0.97;

    private final Series direct = new Series();
    private final Series handles = new Series();

    private final Map<String, Series> libraries = new TreeMap<>();
    /** The figures as seen without the hooks on the allocator. A JVM's first snapshot may come before them. */
    private final Map<String, Series> rough = new HashMap<>();

    private final Map<String, Series> hooked = new HashMap<>();
    private final Series containerUsed = new Series();
    private final EarlierFigures earlier;
    private final long from;
    private final Latest<AgentEvents.Memory> last = new Latest<>();

    /** With no descriptor left, the kernel's figures cannot be read, and this is then later than {@link #last}. */
    private final Latest<AgentEvents.Memory> newest = new Latest<>();

    public ProcessMemory(Router router) {
        earlier = new EarlierFigures(router);
        from = router.window().from();
        router.on(AgentEvents.Memory.class, this::add);
    }

    private void add(AgentEvents.Memory event) {
        long time = event.time();
        direct.add(time, event.direct());
        handles.add(time, event.handles());
        newest.offer(time, event);
        if (event.resident() > 0) {
            last.offer(time, event);
            containerUsed.add(time, event.containerUsed());
            Figures figures = event.figures();
            Map<String, Series> view = figures.isHooked() ? hooked : rough;
            figures.byName()
                    .forEach((name, value) ->
                            view.computeIfAbsent(name, key -> new Series()).add(time, value));
            addLibraries(event, (double) figures.parts().get(Part.MALLOC) / Math.max(1, event.malloc()));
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

    private Series recorded(String figure) {
        return (isHooked() ? hooked : rough).getOrDefault(figure, new Series());
    }

    /** One of the {@link Figures}, or a part by its id, from the JVM's start. */
    public Series overWholeLife(String figure) {
        return earlier.before(recorded(figure), figure);
    }

    /** Whether the allocator was watched. Otherwise most native memory is in the rest. */
    public boolean isHooked() {
        return !hooked.isEmpty();
    }

    public Series resident() {
        return recorded(Figures.RESIDENT);
    }

    public Series part(Part part) {
        return recorded(part.id());
    }

    /** The account of the window. */
    public MemoryAccount account(Heap heap) {
        return new MemoryAccount(
                resident().pointsSince(from),
                heap.afterCollection().pointsSince(from),
                direct.pointsSince(from),
                handles.pointsSince(from),
                heap.large(),
                heap.failures(),
                Stream.of(Part.values())
                        .collect(Collectors.toMap(
                                part -> part, part -> part(part).pointsSince(from))),
                libraries(),
                limit());
    }

    /** Each library's part of {@link Part#MALLOC}, at the times of {@link #resident}. */
    private Map<String, List<Point>> libraries() {
        Map<String, List<Point>> points = new TreeMap<>();
        List<Point> times = resident().pointsSince(from);
        libraries.forEach((name, series) -> {
            Map<Long, Point> known =
                    series.pointsSince(from).stream().collect(Collectors.toMap(Point::time, point -> point));
            points.put(
                    name,
                    times.stream()
                            .map(point -> known.getOrDefault(point.time(), new Point(point.time(), 0)))
                            .toList());
        });
        return points;
    }

    public Series direct() {
        return direct;
    }

    public Series handles() {
        return handles;
    }

    /** How many more bytes the container may use, if it has a limit. */
    public OptionalLong roomInContainer() {
        AgentEvents.Memory event = last.value();
        return event == null ? OptionalLong.empty() : room(event.containerLimit(), event.containerUsed());
    }

    /** Whether the container was all but full at the last snapshot, or would have been before another could reach the disk. */
    public boolean wasAtLimit() {
        List<History.Bucket> used = containerUsed.buckets();
        return limit().filter(limit -> {
                    History.Bucket before = used.get(Math.max(0, used.size() - 2));
                    double perMilli = (double) (limit.used() - before.last())
                            / Math.max(1, last.value().time() - before.time());
                    return limit.used() + Math.max(0, perMilli) * UNRECORDED_MILLIS >= FULL_SHARE * limit.bytes();
                })
                .isPresent();
    }

    public OptionalLong roomForDirectBuffers() {
        AgentEvents.Memory event = last.value();
        return event == null ? OptionalLong.empty() : room(event.directLimit(), event.direct());
    }

    /** How much of something is in use at the last snapshot, and its limit. */
    public record Use(long used, long limit) {
        public OptionalLong room() {
            return ProcessMemory.room(limit, used);
        }
    }

    /** Both figures are 0 if they are not known. */
    public Use descriptors() {
        return newest.value() == null
                ? new Use(0, 0)
                : new Use(newest.value().descriptors(), newest.value().descriptorLimit());
    }

    /** The limit is 0 if there is none. */
    public Use metaspace() {
        return newest.value() == null
                ? new Use(0, 0)
                : new Use(newest.value().metaspace(), newest.value().metaspaceLimit());
    }

    private static OptionalLong room(long limit, long used) {
        return limit > 0 ? OptionalLong.of(Math.max(0, limit - used)) : OptionalLong.empty();
    }

    public Optional<MemoryAccount.Limit> limit() {
        return Optional.ofNullable(last.value())
                .filter(event -> event.containerLimit() > 0)
                .map(event -> {
                    long room = roomInContainer().orElseThrow();
                    return new MemoryAccount.Limit(
                            event.containerLimit(),
                            event.containerUsed(),
                            bytesPerSecond().map(rate -> Duration.ofSeconds(Math.round(room / rate))));
                });
    }

    /** The kernel can drop mapped files, and the heap stops at its own limit, so only other growth leads to the end. */
    private Optional<Double> bytesPerSecond() {
        return Stream.of(Figures.OUTSIDE_JAVA, Part.DIRECT_BUFFERS.id(), Part.CLASSES_AND_CODE.id())
                .map(this::overWholeLife)
                .flatMap(series -> Growth.find(series, 0, 8 << 20).stream())
                .filter(growth -> growth.over().toSeconds() >= 10)
                .map(Growth::perSecond)
                .reduce(Double::sum);
    }
}
