package dev.winnow.spi;

import dev.winnow.Predicate;
import dev.winnow.format.ColumnReaders;
import dev.winnow.format.DataFile;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.PortableLayout;
import dev.winnow.predicate.Condition;
import dev.winnow.scan.SliceScan;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Narrows planned rows to those that match, from the predicate's columns alone, so that an engine decodes the other
 * columns only for them. For one thread. Its methods throw a {@link dev.winnow.WinnowException} if a file cannot be
 * read or is no longer the planned version; the plan then says nothing of it.
 */
public final class RowFinder {
    /** Jumping between shorter runs than this, on average, is slower than decoding all rows. */
    private static final int ROWS_PER_RUN = 16;

    /** So many rows must have been tried before the share that matched is believed. */
    private static final long TRIAL_ROWS = 200_000;

    /** Few rows are held in memory. */
    private static final int MAX_FEW_ROWS = 4_096;
    /** With more than one match in so many rows, and a handful, an engine's own readers are as quick. */
    private static final int ROWS_PER_MATCH = 256;

    private static final int HANDFUL = 64;
    /** Where many rows match, this much is decoded in vain. */
    private static final int FIRST_ROWS = 50_000;

    private final DataFiles data;
    private final @Nullable Storage index;
    private final LongAdder meter = new LongAdder();
    private final List<Predicate> predicates;
    private final Map<Integer, Condition> conditions = new HashMap<>();
    private long tried;
    private long kept;

    /** With no predicates, it only checks that files are still the planned versions. */
    public RowFinder(Storage table, List<Predicate> predicates) {
        this(table, null, predicates);
    }

    /** Given the table's index directory, it goes straight to the pages, and the parts of them, that hold the rows. */
    public RowFinder(Storage table, @Nullable Storage index, List<Predicate> predicates) {
        this.index = index;
        this.data = new DataFiles(new FileListSource(table, Map.of()));
        this.predicates = predicates;
    }

    /** Rows of an ORC file, and the shortest split that reads them: their stripes start in these bytes. */
    public record Stripes(RowRanges rows, long start, long end) {}

    /** Like {@link #rows}, for the stripes that start from one byte up to another. */
    public Stripes stripes(FilePlan file, long start, long end) {
        return read(file, (source, footer) -> {
            long[] offsets = footer.groupOffsets();
            if (offsets.length + 1 != file.groupStarts().length) {
                throw new IOException("it is not an ORC file");
            }
            RowRanges.Builder within = new RowRanges.Builder();
            for (int stripe = 0; stripe < offsets.length; stripe++) {
                if (offsets[stripe] >= start && offsets[stripe] < end) {
                    within.add(file.groupStarts()[stripe], file.groupStarts()[stripe + 1]);
                }
            }
            RowRanges rows = narrow(file, within.build(), source, footer).rows;
            if (rows.isEmpty()) {
                return new Stripes(rows, start, start);
            }
            TableFile shape = describe(file, footer);
            return new Stripes(
                    rows,
                    offsets[shape.groupOf(rows.start(0))],
                    offsets[shape.groupOf(rows.end(rows.size() - 1) - 1)] + 1);
        });
    }

    /** Of some rows of a file, all that match, and perhaps others. */
    public RowRanges rows(FilePlan file, RowRanges within) {
        return read(file, (source, footer) -> narrow(file, within, source, footer).rows);
    }

    /**
     * What {@link #find} gives.
     *
     * @param values those of the matches; empty if there are too many matches
     */
    public record Found(RowRanges rows, Optional<List<Batch>> values) {}

    /** Does {@link #rows}, and then {@link #fetch} if that leaves at most so many rows, and opens the file only once. */
    public Found find(FilePlan file, RowRanges within, List<Integer> positions, long maxRows) {
        return read(file, (source, footer) -> {
            Narrowed left = narrow(file, within, source, footer);
            return left.rows.rowCount() > maxRows
                    ? new Found(left.rows, Optional.empty())
                    : withValues(file, left, positions, source, footer);
        });
    }

    /**
     * Whether a reader may skip pages by the offset indexes of a Parquet row group.
     *
     * @param leaves the positions of the columns that it reads among the group's chunks
     */
    public boolean offsetIndexesAgree(FilePlan file, long firstRow, List<Integer> leaves) {
        return read(file, (source, footer) -> {
            List<Field> columns =
                    leaves.stream().map(footer.storedLeaves()::get).toList();
            return footer.offsetIndexesAgree(source, describe(file, footer).groupOf(firstRow), columns);
        });
    }

    /** Fails unless the file is still this version. */
    public Field schema(FileIdentity file) {
        return data.read(file, (source, footer) -> footer.schema());
    }

    /**
     * Like {@link #find} with the first predicate, for an engine whose own readers take no rows from outside. Empty as soon as
     * the matches turn out to be many.
     */
    public Optional<Found> few(FilePlan file, RowRanges within, List<Integer> positions) {
        FilePlan plan = new FilePlan(file.identity(), file.groupStarts(), within, 0, file.layout());
        return read(plan, (source, footer) -> {
            if (!Arrays.equals(footer.groupStarts(), plan.groupStarts())) {
                return Optional.empty();
            }
            RowRanges trial = within.slice(0, within.start(0) + FIRST_ROWS);
            Narrowed left = narrow(plan, trial, source, footer);
            if (areFew(left.rows, trial) && !trial.equals(within)) {
                left = new Narrowed(left.rows.union(narrow(plan, within.minus(trial), source, footer).rows), null);
                trial = within;
            }
            return areFew(left.rows, trial)
                    ? Optional.of(withValues(plan, left, positions, source, footer))
                    : Optional.empty();
        });
    }

    private static boolean areFew(RowRanges matches, RowRanges tried) {
        return matches.rowCount() <= Math.min(MAX_FEW_ROWS, HANDFUL + tried.rowCount() / ROWS_PER_MATCH);
    }

    /** The values of some columns in consecutive ones of the wanted rows. */
    public record Batch(int size, List<Field> columns, List<Vector> vectors) {}

    /** Reads some rows of the columns at these positions in the file's schema. All are in memory at once. */
    public List<Batch> fetch(FilePlan file, RowRanges rows, List<Integer> positions) {
        return read(file, (source, footer) -> fetch(scans(file, rows, source, footer), positions, footer));
    }

    private static Found withValues(
            FilePlan file, Narrowed left, List<Integer> positions, Source source, DataFile footer) throws IOException {
        List<SliceScan> scans = left.scan == null ? scans(file, left.rows, source, footer) : List.of(left.scan);
        return new Found(left.rows, Optional.of(fetch(scans, positions, footer)));
    }

    private static List<SliceScan> scans(FilePlan file, RowRanges rows, Source source, DataFile footer) {
        return describe(file, footer).slices(rows).stream()
                .map(slice -> new SliceScan(slice, source, footer))
                .toList();
    }

    private static List<Batch> fetch(List<SliceScan> scans, List<Integer> positions, DataFile footer)
            throws IOException {
        List<Field> columns =
                positions.stream().map(footer.schema().children()::get).toList();
        List<Batch> batches = new ArrayList<>();
        for (SliceScan scan : scans) {
            try (ColumnReaders readers = scan.read(columns)) {
                while (readers.hasNext()) {
                    Vector.Struct batch = readers.next();
                    batches.add(new Batch(batch.size(), columns, batch.children()));
                }
            }
        }
        return batches;
    }

    /** The bytes of data files that it has fetched so far. */
    public long bytesRead() {
        return meter.sum();
    }

    /** For an engine that opens the file only after its rows were found: whether it is still the planned version. */
    public boolean isCurrent(FilePlan file) throws IOException {
        Storage.Entry now = data.storage().stat(file.identity().path());
        return now != null && now.identity().equals(file.identity());
    }

    private <T> T read(FilePlan file, DataFiles.Reading<T> work) {
        DataFiles.Recorded recorded = index != null && file.layout() instanceof PortableLayout layout
                ? layout.in(index)
                : DataFiles.Recorded.NOTHING;
        return data.read(file.identity(), recorded, meter, work);
    }

    private static TableFile describe(FilePlan plan, DataFile footer) {
        return new TableFile(0, plan.identity(), Partition.NONE, footer.schema(), footer.groupStarts(), null);
    }

    /** The scan is the one that has found all the rows, if one has. It need not read the predicate's columns again. */
    private record Narrowed(RowRanges rows, @Nullable SliceScan scan) {}

    private Narrowed narrow(FilePlan plan, RowRanges within, Source source, DataFile footer) throws IOException {
        RowRanges planned = plan.rows().intersect(within);
        if (predicates.isEmpty()) {
            return new Narrowed(planned, null);
        }
        Condition condition = conditions.computeIfAbsent(
                plan.predicate(), number -> ScanPlan.bind(predicates.get(number), footer.schema()));
        RowRanges.Builder found = new RowRanges.Builder();
        Narrowed last = new Narrowed(RowRanges.NONE, null);
        for (TableFile.Slice slice : describe(plan, footer).slices(planned)) {
            RowRanges rows = slice.rows();
            // Where most rows match, decoding the predicate's columns twice is only a cost.
            if (tried < TRIAL_ROWS || kept < tried / 2) {
                SliceScan scan = new SliceScan(slice, source, footer);
                RowRanges exact = scan.filter(condition);
                last = exact.isEmpty() ? last : new Narrowed(exact, scan);
                tried += rows.rowCount();
                rows = exact.size() <= 1 + rows.rowCount() / ROWS_PER_RUN ? exact : rows;
                kept += rows.rowCount();
            }
            found.addAll(rows);
        }
        RowRanges all = found.build();
        return all.equals(last.rows) ? last : new Narrowed(all, null);
    }
}
