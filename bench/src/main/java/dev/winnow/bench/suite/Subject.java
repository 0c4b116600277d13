package dev.winnow.bench.suite;

import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * One of the {@link Shapes}, ready to be measured.
 *
 * @param format what Spark's SQL calls the format
 * @param forDuckDb Parquet files with the same rows
 * @param condition what every contender must pass through
 */
record Subject(
        String name, Path table, String format, List<Path> forDuckDb, Asked asked, UnaryOperator<Contender> condition) {
    /** Every shape has this column, and the jobs that return many rows ask for these. */
    static final String MANY_ROWS = "seq < 100000";

    /**
     * What is asked of one table.
     *
     * @param lookup names a key of the indexed column
     * @param scan names a value of a column that neither the index nor the statistics help with
     */
    record Asked(String column, Question lookup, Question scan, Optional<Text> text) {
        /** The value that a query of {@link #lookup} names. */
        static Object key(Query query) {
            String literal = StringUtils.substringAfter(query.where(), "= ");
            return literal.startsWith("'") ? StringUtils.strip(literal, "'") : Long.valueOf(literal);
        }
    }

    /** A column of strings, and a word that is in few of them. */
    record Text(String column, String word) {}

    boolean isLake() {
        return format.equals("iceberg") || format.equals("delta");
    }

    Path firstFile() {
        return FileUtils.listFiles(table.toFile(), new String[] {"parquet", "orc"}, true)
                .iterator()
                .next()
                .toPath();
    }
}
