package io.nativescope.analysis;

import io.nativescope.analysis.Recorded.Watched;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is known of one JVM. */
final class Jvm {
    /** The reasons for which the JVM itself writes out a recording as it dies. */
    private static final Map<String, String> EMERGENCIES = Map.of("Crash", "crash", "Out of Memory", "out-of-memory");

    private record Identity(
            long pid,
            String host,
            String program,
            String javaVersion,
            String collector,
            String mode,
            boolean attached) {}

    private final Stacks stacks;
    private final Map<Long, Stack> sites = new HashMap<>();
    private final Map<Long, String> jars = new HashMap<>();
    private final Map<String, Latest<Watched>> coverage = new TreeMap<>();
    private final Handles handles = new Handles();
    private final Faults faults = new Faults();
    private final Sections sections = new Sections();
    private final Waits waits = new Waits();
    private final Heap heap = new Heap();
    private final Footprint footprint = new Footprint();
    private final Cycles cycles = new Cycles();
    private final Spans longSections = new Spans();
    private final Spans collections = new Spans();
    private final boolean hasAgent;
    private Identity identity = new Identity(0, "", "", "", "", "", false);
    private int rank = -1;
    private Ending ending = Ending.UNKNOWN;

    private final SortedSet<String> privateEvents = new TreeSet<>();
    private long start = Long.MAX_VALUE;
    private long end;

    Jvm(Stacks stacks, boolean hasAgent) {
        this.stacks = stacks;
        this.hasAgent = hasAgent;
    }

    void accept(Event event) {
        if (event.type().equals(Heap.SAMPLE)) {
            heap.addSample(event);
            return;
        }
        long time = event.time();
        start = Math.min(start, time);
        end = Math.max(end, time);
        String type = event.type().startsWith(Analysis.PREFIX)
                ? event.type().substring(Analysis.PREFIX.length())
                : event.type();
        heap.accept(type, event);
        if (Analysis.PRIVATE.contains(type)) {
            privateEvents.add(type);
        }
        switch (type) {
            case "Memory" -> footprint.accept(event);
            case "Deadlock" -> cycles.accept(event);
            case "Jvm" -> identify(event);
            case "ArrayPin" -> longSections.add(event, "site");
            case "jdk.GarbageCollection" -> collections.add(event, "name");
            case "ChunkEnd" -> end(event.text("ending"));
            case "jdk.DumpReason" -> end(EMERGENCIES.getOrDefault(event.text("reason"), ""));

            case "Coverage" ->
                coverage.computeIfAbsent(event.text("subject"), subject -> new Latest<>())
                        .offer(
                                event.time(),
                                new Watched(event.text("subject"), event.text("status"), event.text("detail")));
            case "Site" -> addSite(event);
            default -> {
                handles.accept(type, event);
                faults.accept(type, event);
                sections.accept(type, event);
                waits.accept(type, event);
            }
        }
    }

    /** A JVM can crash while it exits, and then the crash is the news. */
    private void end(String id) {
        if (!id.isEmpty() && !EMERGENCIES.containsValue(ending.id())) {
            ending = Ending.of(id);
        }
    }

    private void addSite(Event event) {
        sites.computeIfAbsent(event.number("siteId"), id -> stacks.parse(event.text("stack"), event.text("site")));
        if (!event.text("jar").isEmpty()) {
            jars.put(event.number("siteId"), event.text("jar"));
        }
    }

    private void identify(Event event) {
        rank = Math.max(rank, (int) event.number("rank"));
        identity = new Identity(
                event.number("pid"),
                event.text("host"),
                event.text("program"),
                event.text("javaVersion"),
                event.text("collector").isEmpty() ? identity.collector() : event.text("collector"),
                event.text("mode"),
                event.flag("attached"));
    }

    List<Claim> claims(Thresholds thresholds) {
        List<Claim> claims = new ArrayList<>(new Leaks(this, handles, thresholds).claims());
        claims.addAll(faults.claims(this));
        claims.addAll(waits.claims(this, thresholds));
        claims.addAll(sections.claims(this, thresholds));
        claims.addAll(cycles.claims());
        heap.claim(thresholds).ifPresent(claims::add);
        footprint.claim(thresholds).ifPresent(claims::add);
        claims.removeIf(claim -> BuildTools.isToBlame(identity.program(), claim));
        return claims;
    }

    Recorded describe() {
        MemoryAccount memory = account();
        return new Recorded(
                identity.pid(),
                identity.host(),
                rank,
                identity.program(),
                identity.javaVersion(),
                identity.collector(),
                identity.mode(),
                identity.attached(),
                // A damaged file may have given no event with a time.
                Instant.ofEpochMilli(Math.min(start, end)),
                Instant.ofEpochMilli(end),
                memory.failures().isEmpty()
                        ? ending
                        : new Ending(ending.id(), ending.words() + ", after an OutOfMemoryError"),
                coverage.values().stream().map(Latest::value).toList(),
                handles.totals(),
                sections.totals(),
                List.copyOf(privateEvents),
                new Timeline(handles.tracks(this), longSections.inOrder(), collections.inOrder()),
                memory);
    }

    MemoryAccount account() {
        return new MemoryAccount(
                footprint.resident.points(),
                heap.points(),
                footprint.direct.points(),
                footprint.handles.points(),
                heap.large(),
                heap.failures());
    }

    List<Holding> holdings() {
        return handles.holdings(this);
    }

    Stack stack(long siteId) {
        return sites.getOrDefault(siteId, Stack.UNKNOWN);
    }

    /** The library that holds a site's code, if it is not the program's own. */
    Optional<String> jar(long siteId) {
        return Optional.ofNullable(jars.get(siteId));
    }

    String noun(String kind) {
        return handles.noun(kind);
    }

    boolean hasAgent() {
        return hasAgent;
    }

    String collector() {
        return identity.collector().isEmpty() ? "the collector" : identity.collector();
    }

    /** As in 17, or 0 if it is not known. */
    int javaFeature() {
        Matcher digits = Pattern.compile("\\d{1,3}").matcher(identity.javaVersion());
        return digits.lookingAt() ? Integer.parseInt(digits.group()) : 0;
    }

    boolean isChecking() {
        return identity.mode().equals("check");
    }

    /** Whether it crashed or ran out of memory. */
    boolean brokeDown() {
        return EMERGENCIES.containsValue(ending.id()) || heap.ranOut();
    }

    Ending ending() {
        return ending;
    }

    int rank() {
        return rank;
    }

    long start() {
        return start;
    }
}
