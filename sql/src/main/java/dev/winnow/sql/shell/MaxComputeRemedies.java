package dev.winnow.sql.shell;

import dev.winnow.spark.spi.Tokens;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says what to write in place of the parts of a MaxCompute script that have no meaning here. */
final class MaxComputeRemedies {
    private static final Pattern PUBLIC_TABLE =
            Pattern.compile("(?i)\\bbigdata_public_dataset\\.(?:(tpcds|tpch)_(\\d+)([gt])\\.(\\w+))?");

    private MaxComputeRemedies() {}

    /** For a statement that has failed. */
    static Optional<String> of(String statement) {
        if (new Tokens(statement).at("SETPROJECT")) {
            return Optional.of(
                    "setproject changes a MaxCompute project, and there is none here. Delete the statement.");
        }
        Matcher table = PUBLIC_TABLE.matcher(statement);
        if (!table.find()) {
            return Optional.empty();
        }
        String sample = table.group(1) == null
                ? "tpcds.sf10.call_center"
                : table.group(1) + ".sf" + table.group(2) + (table.group(3).equalsIgnoreCase("t") ? "000." : ".")
                        + table.group(4);
        return Optional.of("bigdata_public_dataset is MaxCompute's. Use a sample table here, as in "
                + sample.toLowerCase(Locale.ROOT) + ".");
    }
}
