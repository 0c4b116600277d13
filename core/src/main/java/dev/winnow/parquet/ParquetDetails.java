package dev.winnow.parquet;

import dev.winnow.Inspection;
import dev.winnow.filter.SplitBlockFilter;
import dev.winnow.format.Details;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;

/** Describes a Parquet file. */
record ParquetDetails(ParquetDataFile file, ParquetFilters filters) implements Details {
    @Override
    public String format() {
        return "Parquet";
    }

    @Override
    public String writer() {
        return Objects.requireNonNullElse(file.footer().created_by, "");
    }

    @Override
    public Chunk chunk(Source source, int group, Field field) throws IOException {
        ColumnMetaData stored = file.chunk(group, file.leaf(field)).stored();
        Statistics statistics = Objects.requireNonNullElseGet(stored.statistics, Statistics::new);
        return new Chunk(
                stored.total_compressed_size,
                statistics.isSetMin_value()
                        || statistics.isSetMax_value()
                        || statistics.isSetMin()
                        || statistics.isSetMax(),
                statistics.isSetNull_count() ? statistics.null_count : null,
                indexedPages(source, group, field),
                ParquetFilters.isAllInDictionary(stored),
                StoredFilter.isIn(stored) ? filter(source, group, field, stored) : null);
    }

    private int indexedPages(Source source, int group, Field field) {
        try {
            return file.offsetIndexesAgree(source, group, List.of(field))
                    ? file.pages(source, group, field).size()
                    : 0;
        } catch (IOException | RuntimeException damaged) {
            return 0;
        }
    }

    private Inspection.Filter filter(Source source, int group, Field field, ColumnMetaData chunk) throws IOException {
        StoredFilter stored = StoredFilter.find(source, chunk);
        if (stored == null) {
            return Inspection.Filter.DAMAGED;
        }
        SplitBlockFilter bits = SplitBlockFilter.fromBitset(stored.read(source));
        String obstacle = filters.obstacle(group, file.leaf(field));
        if (obstacle == null
                && file.bounds(group, field).mayHaveValues()
                && filters.trusted(source, group, field) == null) {
            obstacle = "its bits do not match the column's values";
        }
        return new Inspection.Filter(1, stored.bytes(), bits.fill(), bits.estimatedFpp(), obstacle);
    }
}
