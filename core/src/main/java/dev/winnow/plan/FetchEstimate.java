package dev.winnow.plan;

import dev.winnow.Remedy;
import dev.winnow.WinnowException;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/**
 * The bytes of data files that a query for whole rows will fetch. Where an index has named the rows, each run of them
 * is taken to hold one match; elsewhere all the planned rows count.
 */
final class FetchEstimate {
    /** The pages of this many slices are looked at, and stand for those of the others. */
    private static final int SAMPLED_SLICES = 32;

    /** About the pages that hold a row of a few columns. */
    private static final long MUCH = 1 << 20;

    /** Seek points bring each column below this. */
    private static final long MUCH_OF_A_COLUMN = 128 << 10;

    private final ReadPlan plan;
    private long unaidedBytes;
    private long slices;
    private long sampledSlices;
    private long sampledBytes;
    private long sampledMatches;
    private long sampledColumns;
    private boolean lacksPoints;

    FetchEstimate(ReadPlan plan, List<ReadPlan.FileRows> files) {
        this.plan = plan;
        for (ReadPlan.FileRows planned : files) {
            if (!plan.expectsMatchIn(planned.file())) {
                unaidedBytes += planned.bytes();
                continue;
            }
            for (TableFile.Slice slice : planned.file().slices(planned.rows())) {
                if (slices++ < SAMPLED_SLICES) {
                    sample(slice);
                }
            }
        }
    }

    private void sample(TableFile.Slice slice) {
        TableFile file = slice.file();
        List<Field> tested = plan.condition().predicates().stream()
                .map(predicate -> predicate.in(file.schema()).access().column())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        List<Field> others = new ArrayList<>(file.schema().children());
        others.removeAll(tested);
        RowRanges.Builder middles = new RowRanges.Builder();
        for (int range = 0; range < slice.rows().size(); range++) {
            long middle = (slice.rows().start(range) + slice.rows().end(range)) / 2;
            middles.add(middle, middle + 1);
        }
        RowRanges matches = middles.build();
        try (DataFiles.Open open = plan.open(file, slice.rows(), new LongAdder())) {
            sampledBytes += open.read((source, footer) ->
                    Range.totalLength(footer.dataRanges(source, slice.group(), tested, slice.rows()))
                            + Range.totalLength(footer.dataRanges(source, slice.group(), others, matches)));
        } catch (WinnowException unreadable) {
            // A query that needs the column at fault, such as an encrypted one, says so itself.
            sampledBytes += new ReadPlan.FileRows(file, slice.rows()).bytes();
        }
        sampledSlices++;
        sampledMatches += matches.rowCount();
        sampledColumns += matches.rowCount() * file.schema().leaves().size();
        lacksPoints |= plan.index().use(view -> {
            ZoneMapSegment.Entry entry = view.zoneMaps(plan.manifest()).get(file.identity());
            return entry == null || !entry.hasCurrentSeekPoints();
        });
    }

    long bytes() {
        return unaidedBytes + Math.round((double) sampledBytes * slices / Math.max(1, sampledSlices));
    }

    /** Why each match costs so much, if it does. */
    Optional<String> note() {
        if (sampledBytes <= MUCH * sampledMatches
                || (!lacksPoints && sampledBytes <= MUCH_OF_A_COLUMN * sampledColumns)) {
            return Optional.empty();
        }
        return Optional.of(
                lacksPoints
                        ? "Whole pages are fetched for each match, since its file has no seek points." + " "
                                + Remedy.RECORD_SEEK_POINTS
                        : "Much is fetched for each match, since the pages are large and must be read from their start:"
                                + " seek points lead only into plain and dictionary pages of Parquet, with Snappy or no codec."
                                + " " + Remedy.REWRITE);
    }
}
