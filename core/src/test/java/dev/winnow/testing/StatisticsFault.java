package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.Predicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;

/** Ways in which a Parquet file's statistics can disagree with its values, and still look sound. */
public enum StatisticsFault {
    GROUP_MAXIMUM_TOO_LOW,
    GROUP_WITHOUT_NULLS,
    GROUP_OF_ONLY_NULLS,
    PAGE_MINIMUM_TOO_HIGH,
    PAGES_WITHOUT_NULLS;

    /** Spoils the statistics of the top-level columns with these names. A file of another format stays as it is. */
    public void apply(Path file, Predicate<String> columns) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            if (!Arrays.equals(in.readNBytes(4), "PAR1".getBytes(US_ASCII))) {
                return;
            }
        }
        Predicate<ColumnChunk> chosen = chunk -> columns.test(chunk.meta_data.path_in_schema.get(0));
        Footers.editChunks(file, chunk -> {
            if (chosen.test(chunk) && chunk.meta_data.isSetStatistics()) {
                spoil(chunk.meta_data.statistics, chunk.meta_data.num_values);
            }
        });
        Footers.editColumnIndexes(file, chosen, this::spoil);
    }

    private void spoil(Statistics group, long values) {
        if (this == GROUP_MAXIMUM_TOO_LOW) {
            group.setMax_value(group.getMin_value()).setMax(group.getMin());
        } else if (this == GROUP_WITHOUT_NULLS) {
            group.setNull_count(0);
        } else if (this == GROUP_OF_ONLY_NULLS) {
            group.clear();
            group.setNull_count(values);
        }
    }

    private void spoil(ColumnIndex pages) {
        if (this == PAGE_MINIMUM_TOO_HIGH) {
            pages.setMin_values(pages.getMax_values());
        } else if (this == PAGES_WITHOUT_NULLS) {
            pages.setNull_counts(Collections.nCopies(pages.getNull_pagesSize(), 0L));
        }
    }
}
