package dev.winnow.build;

import dev.winnow.format.ColumnReaders;
import dev.winnow.format.DataFile;
import dev.winnow.index.KeySpec;
import dev.winnow.key.KeyScheme;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Access;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Source;
import java.io.Closeable;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** Reads the keys of a slice, in row order. A file that lacks a part of the key has none. */
public final class KeyReader implements Closeable {

    private final TableFile.Slice slice;
    private final Source source;
    private final DataFile footer;
    private final List<Access> parts = new ArrayList<>();

    private final List<Gauge> gauges = new ArrayList<>();
    private final ColumnReaders readers;
    private final KeyScheme.Hasher hasher;

    public KeyReader(KeySpec spec, TableFile.Slice slice, Source source, DataFile footer) {
        this.slice = slice;
        this.source = source;
        this.footer = footer;
        Field schema = slice.file().schema();
        for (int part = 0; part < spec.columns().size(); part++) {
            Reference reference = spec.find(schema, part);
            Access access = reference == null ? null : new Access(reference, schema, ZoneOffset.UTC);
            Field leaf = access == null ? null : access.target();
            boolean misfit = reference != null && spec.columns().size() > 1 && reference.isUnderRepeated();
            if (access == null || leaf == null || leaf.type().isNested() || misfit) {
                parts.clear();
                break;
            }
            parts.add(access);
        }
        hasher = spec.scheme()
                .hasher(parts.stream()
                        .map(part -> Objects.requireNonNull(part.target()))
                        .toList());
        List<Field> columns = parts.stream()
                .map(part -> Objects.requireNonNull(part.column()))
                .toList();
        readers = new ColumnReaders(source, footer, slice.group(), columns, slice.rows());
    }

    /** Starts fetching the keys' pages, if they are remote. */
    void announce() throws IOException {
        readers.announce();
    }

    /** The slice's rows, cut into zones along the pages. */
    public List<RowRanges> zones() throws IOException {
        return ZoneCutter.cut(slice.rows(), pages());
    }

    /** The same, and then into zones of at most this many rows. */
    public List<RowRanges> zones(long mostRows) throws IOException {
        return ZoneCutter.refine(zones(), mostRows);
    }

    /** Those of the key's first part, in the slice's whole group. */
    List<DataFile.Page> pages() throws IOException {
        return parts.isEmpty()
                ? List.of()
                : footer.pages(
                        source,
                        slice.group(),
                        Objects.requireNonNull(parts.get(0).target()));
    }

    /** Has the reading measure each part of the key, for {@link #measurements}. */
    KeyReader measuring() throws IOException {
        for (Access part : parts) {
            gauges.add(new Gauge(Objects.requireNonNull(part.target()), slice, source, footer));
        }
        return this;
    }

    /** Called once, after all the slice's rows. */
    List<Measurement> measurements() {
        return gauges.stream().map(Gauge::finish).toList();
    }

    /** Reads the next rows of the slice as one zone. Nulls have no key, and a list has one for each element. */
    public void read(long rows, KeyScheme.Sink sink) throws IOException {
        hasher.startZone();
        for (long left = parts.isEmpty() ? 0 : rows; left > 0; ) {
            left -= readBatch(left, sink);
        }
    }

    /** Ends the zone early, after a row at least, once it or the sink is full. Returns the number of its rows. */
    public long read(long rows, KeyScheme.Sink sink, BooleanSupplier full) throws IOException {
        hasher.startZone();
        for (long left = parts.isEmpty() ? 0 : rows; left > 0; ) {
            long step = hasher.nextRows(left);
            if (step == 0 || (left < rows && full.getAsBoolean())) {
                return rows - left;
            }
            left -= readBatch(step, sink);
        }
        return rows;
    }

    private int readBatch(long mostRows, KeyScheme.Sink sink) throws IOException {
        Vector.Struct batch = readers.next(mostRows);
        List<Vector> flat = new ArrayList<>();
        for (int part = 0; part < parts.size(); part++) {
            Vector values = parts.get(part).follow(batch.children().get(part));
            if (!gauges.isEmpty()) {
                gauges.get(part).add(values);
            }
            while (values instanceof Vector.Repeated lists) {
                values = lists.children().get(0);
            }
            flat.add(values);
        }
        hasher.hash(flat, sink);
        return batch.size();
    }

    @Override
    public void close() throws IOException {
        readers.close();
    }
}
