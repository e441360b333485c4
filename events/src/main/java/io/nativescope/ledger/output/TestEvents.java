package io.nativescope.ledger.output;

import io.nativescope.events.BlockSnapshotEvent;
import io.nativescope.events.NativeStackEvent;
import io.nativescope.ledger.Fault;
import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.LedgerView;
import io.nativescope.ledger.sites.Site;
import io.nativescope.terms.KindTraits;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.jfr.Event;
import jdk.jfr.Name;

/** What some tests have left in the ledger, as the events that a recording would have of it. Nothing is recorded. */
public final class TestEvents {
    /** The key of an event's name among its fields. No field has such a name. */
    private static final String TYPE = "@type";

    private TestEvents() {}

    /** Each event is its fields by name. Sites are left out if a test that is still running may be working with them. */
    public static List<Map<String, Object>> of(Ledger ledger, List<String> tests) {
        Set<Site> sites = new HashSet<>();
        tests.forEach(name -> sites.addAll(ledger.sites.inTest(name)));
        // To its runner, the test that asks has not ended yet.
        sites.removeIf(site -> site.tests.stream()
                .filter(test -> !test.thread().isEmpty() || !tests.contains(test.name()))
                .anyMatch(ledger.sites.tests::isRunning));
        return of(ledger, sites);
    }

    /** The events of the live handles and the faults at these sites. */
    public static List<Map<String, Object>> of(Ledger ledger, Set<Site> sites) {
        if (sites.isEmpty()) {
            return List.of();
        }
        LedgerView view = ledger.view();
        List<Event> events = new ArrayList<>();
        Set<Site> named = new HashSet<>();
        for (LedgerView.SiteCounts counts : view.sites()) {
            if (!counts.isEmpty()
                    && counts.site().traits.unit() != KindTraits.Unit.BYTES
                    && sites.contains(counts.site())) {
                events.add(Snapshots.describe(counts, ledger));
                named.addAll(counts.row().lastUses.sites());
                named.add(counts.site());
            }
        }
        for (Fault fault : view.faults()) {
            if (sites.contains(fault.site())) {
                events.add(FaultEvents.describe(fault));
                named.addAll(FaultEvents.sitesOf(fault));
            }
        }
        named.forEach(site -> events.add(ledger.sites.describe(site)));
        if (!named.isEmpty()) {
            view.kinds().forEach(kind -> events.add(Snapshots.describe(kind.kind(), ledger)));
            events.add(Snapshots.describeOwnCode(ledger));
        }
        return events.stream().map(TestEvents::fields).toList();
    }

    /** The events of lost blocks. Each of these lacks only what its site knows. */
    public static List<Map<String, Object>> ofLost(Ledger ledger, Map<Site, BlockSnapshotEvent> lost) {
        List<Event> events = new ArrayList<>(List.of(Snapshots.describeOwnCode(ledger)));
        lost.forEach((site, blocks) -> {
            NativeStackEvent stack = new NativeStackEvent();
            stack.stackId = site.id;
            stack.frames = site.nativeStack;
            blocks.nativeStacks = site.id + ":" + blocks.bytes + ':' + blocks.blocks;
            blocks.kind = site.kind;
            blocks.siteId = site.id;
            blocks.library = site.library;
            events.addAll(List.of(ledger.sites.describe(site), stack, blocks));
        });
        return lost.isEmpty()
                ? List.of()
                : events.stream().map(TestEvents::fields).toList();
    }

    private static Map<String, Object> fields(Event event) {
        Map<String, Object> fields = new HashMap<>(
                Map.of(TYPE, event.getClass().getAnnotation(Name.class).value()));
        try {
            for (Field field : event.getClass().getFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    fields.put(field.getName(), field.get(event));
                }
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        return fields;
    }
}
