package io.nativescope.holders;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nativescope.clibrary.NativeLibrary;
import io.nativescope.ledger.Coverage.Status;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.SnapshotWriter;
import io.nativescope.ledger.census.Clock;
import io.nativescope.ledger.sampling.CallSampler;
import io.nativescope.ledger.sites.Site;
import io.nativescope.ledger.table.Handle;
import io.nativescope.ledger.table.HandleSpace;
import io.nativescope.ledger.uses.Trail;
import io.nativescope.terms.Frame;
import io.nativescope.terms.KindTraits;
import io.nativescope.terms.Mode;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what refers to some of the live handles of each site, and notes that in their records. It stops the JVM meanwhile. */
public final class HolderSearch implements SnapshotWriter {
    private static final String SUBJECT = "holders";
    private static final int PRODUCTION_SECONDS = 3;
    private static final int CHECK_SECONDS = 60;
    private static final long PRODUCTION_BYTES = 256 << 20;
    private static final long CHECK_BYTES = 1 << 30;
    private static final int HANDLES_OF_A_SITE = 16;
    private static final int MOST_HANDLES = 4096;
    /** In production mode, fewer at one site are not worth a pause. */
    private static final int MANY = 10;
    /** What the collector frees is reported from about this number, or this size. */
    private static final int MANY_COLLECTABLE = 100;

    private static final long MANY_BYTES = 3 << 20;
    private static final long MILLIS_BETWEEN_SHORTAGES = 600_000;

    private final Ledger ledger;
    private final boolean isAllowed;
    private final LongSupplier room;
    private long nextShortage;

    /** {@code room} tells how many more bytes the process may take. */
    public HolderSearch(Ledger ledger, boolean isAllowed, LongSupplier room) {
        this.ledger = ledger;
        this.isAllowed = isAllowed;
        this.room = room;
    }

    @Override
    public void finish() {
        if (ledger.mode == Mode.CHECK) {
            search(this::mayBeReported);
        }
    }

    /** Memory has run out. A server may go on so for hours, and is not stopped each time. */
    public synchronized void atShortage() {
        if (Clock.now() >= nextShortage) {
            nextShortage = Clock.now() + MILLIS_BETWEEN_SHORTAGES;
            search(this::mayBeReported);
        }
    }

    /** Searches only if the count of some kind has been rising, or for class loaders, which may take days for that. */
    public void ofWhatGrows() {
        search(handles -> (areLoaders(handles) || !handles.get(0).kind.isSteady()) && mayBeReported(handles));
    }

    public void ofLoaders() {
        search(handles -> areLoaders(handles) && mayBeReported(handles));
    }

    private static boolean areLoaders(List<Handle> handles) {
        return handles.get(0).kind.traits.family() == KindTraits.Family.CLASS;
    }

    /** Loads the classes that a search needs, for which a full Metaspace has no room. It stops nothing. */
    public static void preload() {
        Ledger scratch = new Ledger(Mode.CHECK, 1 << 20);
        CallSampler opener =
                scratch.opener(scratch.kind("preload.handle", "", "", KindTraits.HANDLE), "Library", "open");
        HandleSpace space = scratch.space();
        for (int id = 1; id <= MANY_COLLECTABLE; id++) {
            space.open(id, scratch, opener, true);
        }
        new HolderSearch(scratch, true, () -> 0).atShortage();
        new HashMap<String, String>().computeIfAbsent("fLa;b", HolderPath::of);
    }

    public void ofSites(Collection<Site> sites) {
        search(handles -> sites.contains(handles.get(0).site));
    }

    /** Returns a line for each site that has been searched for. */
    public List<String> onRequest() {
        search(this::mayBeReported);
        return ledger.view().sites().stream()
                .filter(counts -> counts.row().holders.commonest() != null)
                .sorted(Comparator.comparingLong(counts -> -counts.row().live))
                .map(counts -> counts.row().live + " " + counts.site().kind + " at " + counts.site().line + ": "
                        + (counts.row().holders.commonest().isEmpty()
                                ? "dropped"
                                : "held by " + counts.row().holders.commonest().replace("\n", " -> ")))
                .toList();
    }

    /** Takes all the handles of one site. What the JDK keeps for itself, as for reading classes, is no finding. */
    private boolean mayBeReported(List<Handle> handles) {
        long count = handles.stream().mapToLong(Handle::standsFor).sum();
        long bytes = handles.stream()
                .mapToLong(each -> each.size() * each.standsFor())
                .sum();
        List<StackTraceElement> stack = List.of(handles.get(0).site.frames());

        boolean areMany = areLoaders(handles)
                ? handles.size() >= MANY
                : handles.get(0).kind.traits.collectable()
                        ? count >= MANY_COLLECTABLE || bytes >= MANY_BYTES
                        : count >= MANY || ledger.mode == Mode.CHECK;
        return areMany
                && (count >= MANY_COLLECTABLE
                        || !stack.stream().allMatch(frame -> Frame.of(frame).isJdk())
                                && stack.stream()
                                        .noneMatch(
                                                frame -> frame.getMethodName().equals("loadClass")));
    }

    private synchronized void search(Predicate<List<Handle>> wanted) {
        List<Handle> chosen = !isAllowed || !NativeLibrary.isLoaded()
                ? List.of()
                : ledger.owned().stream()
                        .filter(handle -> handle.site.hasStack())
                        .collect(Collectors.groupingBy(handle -> handle.site))
                        .values()
                        .stream()
                        .filter(wanted)
                        .sorted(Comparator.comparingInt(handles -> -handles.size()))
                        .flatMap(HolderSearch::byLastUse)
                        .flatMap(HolderSearch::some)
                        .limit(MOST_HANDLES)
                        .toList();
        if (!chosen.isEmpty()) {
            search(chosen);
        }
    }

    /** One handler may keep an event loop's buffers, and another drop them. */
    private static Stream<List<Handle>> byLastUse(List<Handle> handles) {
        return handles.stream()
                .collect(Collectors.groupingBy(
                        handle -> Optional.ofNullable(handle.trail).map(Trail::last)))
                .values()
                .stream();
    }

    /** The newest may only be in use, and the oldest may have been kept on purpose. */
    private static Stream<Handle> some(List<Handle> handles) {
        handles.sort(Comparator.comparingLong(Handle::since));
        int older = handles.size() - handles.size() / 4;
        int count = Math.min(older, HANDLES_OF_A_SITE);
        return IntStream.range(0, count).mapToObj(i -> handles.get(i * older / count));
    }

    private void search(List<Handle> handles) {
        boolean isChecking = ledger.mode == Mode.CHECK;
        int seconds = isChecking ? CHECK_SECONDS : PRODUCTION_SECONDS;
        long bytes = Math.min(isChecking ? CHECK_BYTES : PRODUCTION_BYTES, room.getAsLong() / 2);
        byte[][] paths = new byte[handles.size()][];
        findPaths(handles.stream().map(Handle::owner).toArray(), paths, TimeUnit.SECONDS.toNanos(seconds), bytes);
        Map<String, String> known = new HashMap<>();
        for (int i = 0; i < paths.length; i++) {
            Handle handle = handles.get(i);
            // Among loaders some are always garbage, and a ClassValue holds unseen. So only a path says something.
            if (paths[i] != null && (paths[i].length > 0 || !areLoaders(List.of(handle)))) {
                handle.heldBy = known.computeIfAbsent(new String(paths[i], UTF_8), HolderPath::of);
            }
        }
        if (Arrays.asList(paths).contains(null)) {
            ledger.coverage.set(
                    SUBJECT,
                    Status.PARTLY_WATCHED,
                    "the search of the heap stopped at its limit of " + seconds + " s or " + (bytes >> 20)
                            + " MB, so some leaks lack what holds them");
        }
    }

    /**
     * For each reference, gives the path to its object as {@link HolderPath#of} takes it. That is empty if there is none, and
     * stays null if the search ended too soon to tell.
     */
    private static native void findPaths(Object[] references, byte[][] paths, long mostNanos, long mostBytes);
}
