package dev.winnow.spark.scan;

import dev.winnow.spark.SparkTestBase;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random filters and queries on a table of every type, with the extension on against off. {@code -Dwinnow.seed=FIRST}
 * draws others, and {@code -Dwinnow.seconds=N} goes on with the following seeds for about that long in all.
 */
@Tag(SparkTestBase.EVERY_LINE)
class DifferentialTest extends ScanTestBase {
    private static final long SEED = Long.getLong("winnow.seed", 1);
    private static final int FILTERS = Integer.getInteger("winnow.filters", 20);
    private static final int QUERIES = 8;
    private static final Duration PER_TABLE =
            Duration.ofSeconds(Long.getLong("winnow.seconds", 0)).dividedBy(3);

    @ParameterizedTest
    @CsvSource({
        "parquet, parquet.writer.version=v1 compression=snappy, spark.sql.parquet.outputTimestampType=INT96",
        "parquet, parquet.writer.version=v2 compression=zstd, spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS",
        "orc, compression=zlib, spark.sql.orc.columnarReaderBatchSize=1500",
    })
    void randomFiltersReturnWhatSparkReturns(String format, String options, String setting) {
        Instant end = Instant.now().plus(PER_TABLE);
        set(setting);
        RandomScans scans = new RandomScans(this, format, options.split(" ", -1));
        int rounds = 0;
        do {
            long seed = SEED + rounds++;
            Random random = new Random(seed + options.hashCode());
            scans.compare(seed, random, FILTERS);
            RandomQueries queries = new RandomQueries(this, scans, random);
            for (int i = 0; i < QUERIES; i++) {
                queries.compare(seed);
            }
        } while (Instant.now().isBefore(end));
        scans.report(rounds * FILTERS);
    }
}
