package io.nativescope.malloc;

import io.nativescope.ledger.Ledger;
import io.nativescope.ledger.census.Census;
import io.nativescope.ledger.census.Kind;
import io.nativescope.ledger.census.Sample;
import io.nativescope.ledger.census.Source;
import io.nativescope.ledger.sites.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shows the ledger the part of each census that is no memory: descriptors, local references and attached threads. */
final class Crowds {
    /** One kind's part of the last census. */
    private static final class Rows implements Source {
        volatile List<Row> live = List.of();
        volatile long opened;

        @Override
        public long live() {
            return live.stream().mapToLong(row -> row.sample().handles()).sum();
        }

        @Override
        public void count(Census census) {
            census.opened += Math.max(opened, live());
            live.forEach(row -> census.add(row.sample()).lost += row.lost());
        }
    }

    private record Row(Sample sample, long lost) {}

    private final Ledger ledger;
    private final BlockSites sites;
    private final Map<Sort, Rows> kinds = new HashMap<>();
    private final Site ofUnseen;

    Crowds(Ledger ledger, BlockSites sites) {
        this.ledger = ledger;
        this.sites = sites;
        Kind other = Sort.OTHER_DESCRIPTOR.kindIn(ledger);
        ofUnseen = ledger.sites.stackless(other.name, other.traits, null);
    }

    /** Takes a census's blocks that are live and no memory. */
    void update(List<Blocks> census, Descriptors descriptors) {
        Map<Sort, List<Row>> live = new HashMap<>();
        for (Sort sort : Descriptors.SORTS) {
            live.put(
                    sort,
                    new ArrayList<>(List.of(withoutStack(
                            sites.rest(sort.kindIn(ledger), ""),
                            descriptors.unsampled().get(sort)))));
        }
        live.get(Sort.OTHER_DESCRIPTOR).add(withoutStack(ofUnseen, descriptors.unseen()));
        census.forEach(blocks -> live.computeIfAbsent(blocks.first().sort(), sort -> new ArrayList<>())
                .add(row(blocks)));
        live.keySet().forEach(sort -> kinds.computeIfAbsent(sort, this::newRows));
        kinds.forEach((sort, rows) -> {
            rows.live = live.getOrDefault(sort, List.of());
            rows.opened = descriptors.opened().getOrDefault(sort, 0L);
        });
    }

    private Rows newRows(Sort sort) {
        Rows rows = new Rows();
        sort.kindIn(ledger).add(rows);
        return rows;
    }

    private static Row withoutStack(Site site, long count) {
        return new Row(new Sample(site, count, 0, 0, 0, 0), 0);
    }

    /** A descriptor may stand for some that have no stack. */
    private Row row(Blocks blocks) {
        Sort sort = blocks.first().sort();
        Site site = sites.withNativeStack(blocks, sort.kindIn(ledger));
        long known = blocks.known();
        return new Row(new Sample(site, known, 0, blocks.count - known, 0, blocks.since()), blocks.sums.lostBlocks);
    }
}
