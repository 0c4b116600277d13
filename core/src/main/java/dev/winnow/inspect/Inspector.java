package dev.winnow.inspect;

import dev.winnow.Column;
import dev.winnow.Inspection;
import dev.winnow.Inspection.Trust;
import dev.winnow.Predicate;
import dev.winnow.UsageException;
import dev.winnow.data.Bounds;
import dev.winnow.format.DataFile;
import dev.winnow.format.Details;
import dev.winnow.format.ProbeValues;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Condition;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.JavaValues;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a file's metadata, and no data page. It judges with the planner's own parts, so it shows what a query does. */
public final class Inspector {
    private final TableFile file;
    private final Source source;
    private final DataFile footer;
    private final Details details;

    private Inspector(TableFile file, Source source, DataFile footer) {
        this.file = file;
        this.source = source;
        this.footer = footer;
        details = footer.details();
    }

    public static Inspection inspect(Manifest manifest, List<Predicate> probes, ZoneId zone) {
        Binder binder = new Binder(manifest.requireSchema(), zone);
        if (manifest.snapshot().schema().isPresent()) {
            throw new UsageException(
                    manifest.data().location()
                            + " has a log, and only plain files can be inspected. Copy one of its files elsewhere, and name that.");
        }
        if (manifest.files().size() > 1) {
            String first = manifest.locate(manifest.files().get(0));
            throw new UsageException(manifest.data().location() + " has "
                    + manifest.files().size() + " data files. Name one of them, such as " + first + ".");
        }
        List<BoundPredicate> predicates =
                probes.stream().map(probe -> onlyTest(binder.bind(probe))).toList();
        TableFile file = manifest.files().get(0);
        return manifest.data().read(file, (source, footer) -> new Inspector(file, source, footer).inspect(predicates));
    }

    private static BoundPredicate onlyTest(Condition condition) {
        if (condition.predicates().size() != 1) {
            throw new UsageException("A probe tests one column for a value. Use explain for other predicates.");
        }
        return condition.predicates().get(0);
    }

    private Inspection inspect(List<BoundPredicate> predicates) throws IOException {
        long[] starts = footer.groupStarts();
        List<Inspection.Group> groups = new ArrayList<>();
        for (int group = 0; group + 1 < starts.length; group++) {
            List<Inspection.Chunk> chunks = new ArrayList<>();
            if (starts[group + 1] > starts[group]) {
                addChunks(group, footer.schema(), List.of(), chunks);
            }
            groups.add(new Inspection.Group(starts[group], starts[group + 1] - starts[group], chunks));
        }
        List<Inspection.Probe> probes = new ArrayList<>();
        for (BoundPredicate predicate : predicates) {
            List<Inspection.Kept> kept = new ArrayList<>();
            BoundPredicate.Binding binding = predicate.in(file.schema());
            ProbeValues probeValues =
                    predicate.matchesNull() ? null : binding.values().probeValues();
            for (int group = 0; group < groups.size(); group++) {
                kept.add(probe(binding, probeValues, group, RowRanges.of(starts[group], starts[group + 1])));
            }
            probes.add(new Inspection.Probe(kept));
        }
        List<Column> columns = footer.schema().children().stream()
                .map(column -> new Column(column.name(), column.sqlType()))
                .toList();
        return new Inspection(
                details.format(), details.writer(), source.size(), file.rowCount(), columns, groups, probes);
    }

    private void addChunks(int group, Field parent, List<String> parentPath, List<Inspection.Chunk> chunks)
            throws IOException {
        for (Field field : parent.children()) {
            List<String> path = new ArrayList<>(parentPath);
            path.add(field.name());
            if (field.type().isNested()) {
                addChunks(group, field, path, chunks);
                continue;
            }
            Details.Chunk stored = details.chunk(source, group, field);
            chunks.add(new Inspection.Chunk(
                    new Column(Names.quote(path), field.sqlType()),
                    stored.bytes(),
                    statistics(footer.bounds(group, field), field, stored),
                    stored.indexedPages(),
                    !pagesWithBounds(group, field).isEmpty(),
                    stored.dictionary(),
                    stored.filter()));
        }
    }

    private static Inspection.Statistics statistics(Bounds bounds, Field leaf, Details.Chunk stored) {
        Trust trust;
        if (bounds.min() != null || bounds.max() != null) {
            trust = bounds.min() != null && bounds.max() != null ? Trust.TRUSTED : Trust.PARTLY_TRUSTED;
        } else if (!bounds.mayHaveValues()) {
            trust = Trust.TRUSTED;
        } else {
            trust = stored.hasBounds() ? Trust.DISTRUSTED : Trust.ABSENT;
        }
        return new Inspection.Statistics(trust, value(bounds.min(), leaf), value(bounds.max(), leaf), stored.nulls());
    }

    private static @Nullable Object value(byte @Nullable [] code, Field leaf) {
        if (code == null) {
            return null;
        }
        Vector vector = Vector.ofCode(leaf.type(), code);
        try {
            return new JavaValues(ZoneOffset.UTC).get(vector, 0, leaf, leaf);
        } catch (DateTimeException | ArithmeticException | IndexOutOfBoundsException notAValue) {
            // A bound need not be a value of its type: it may be cut, or lie beyond the calendar.
            return code;
        }
    }

    private List<DataFile.Page> pagesWithBounds(int group, Field leaf) {
        try {
            return footer.pagesWithBounds(source, group, leaf);
        } catch (IOException | RuntimeException damaged) {
            // The rest of a damaged file is still worth seeing.
            return List.of();
        }
    }

    private Inspection.Kept probe(
            BoundPredicate.Binding predicate, @Nullable ProbeValues probeValues, int group, RowRanges rows)
            throws IOException {
        Field leaf = predicate.boundedField();
        if (leaf == null || rows.isEmpty()) {
            return new Inspection.Kept(null, null, null, null, rows.rowCount());
        }
        Bounds bounds = footer.bounds(group, leaf);
        RowRanges unjudged = bounds.min() == null && bounds.max() == null ? null : rows;
        RowRanges byStatistics = predicate.mayMatch(bounds) ? unjudged : RowRanges.NONE;
        List<DataFile.Page> pages = pagesWithBounds(group, leaf);
        RowRanges byPages = pages.isEmpty() ? null : predicate.mayMatch(pages);
        RowRanges byDictionary =
                probeValues == null ? null : footer.filters().byDictionary(source, group, leaf, probeValues, rows);
        RowRanges byFilter =
                probeValues == null ? null : footer.filters().byBloomFilter(source, group, leaf, probeValues, rows);
        RowRanges byAll = Stream.of(byStatistics, byPages, byDictionary, byFilter)
                .filter(Objects::nonNull)
                .reduce(rows, RowRanges::intersect);
        return new Inspection.Kept(
                count(byStatistics), count(byPages), count(byDictionary), count(byFilter), byAll.rowCount());
    }

    private static @Nullable Long count(@Nullable RowRanges rows) {
        return rows == null ? null : rows.rowCount();
    }
}
