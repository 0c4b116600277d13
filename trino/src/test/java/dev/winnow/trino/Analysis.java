package dev.winnow.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.Session;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What EXPLAIN ANALYZE VERBOSE prints for a query. */
record Analysis(String text) {
    static Analysis of(String sql) {
        return of(Server.RUNNER.getDefaultSession(), sql);
    }

    static Analysis of(Session session, String sql) {
        return new Analysis((String)
                Server.run(session, "EXPLAIN ANALYZE VERBOSE " + sql).getFirst().getFirst());
    }

    boolean usedIndex() {
        return text.contains("'Winnow ");
    }

    /** A count such as "files skipped". */
    long count(String name) {
        Matcher metric = Pattern.compile("'Winnow " + name + "' = \\D*(\\d+)").matcher(text);
        assertThat(metric.find()).as(text).isTrue();
        return Long.parseLong(metric.group(1));
    }

    /** The same over all scans, which may have none. */
    long sum(String name) {
        return Pattern.compile("'Winnow " + name + "' = \\D*(\\d+)")
                .matcher(text)
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }

    /** The rows that came out of the reader in the first scan. Trino prints no figure for a scan without splits. */
    long rowsRead() {
        Matcher input =
                Pattern.compile("Input: (\\d+) rows? \\([^)]*\\), Filtered").matcher(text);
        return input.find() ? Long.parseLong(input.group(1)) : 0;
    }
}
