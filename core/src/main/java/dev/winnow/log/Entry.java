package dev.winnow.log;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One line of the log: a kind, and then {@code name=value} words. Indexes are named by their ids. */
public sealed interface Entry {
    /** Stands for a count that the query or its engine did not give. */
    long UNKNOWN = -1;

    /** In milliseconds since 1970. */
    long time();

    String line();

    /** Some rows of a table, the files that they are in, and their share of those files' bytes. */
    record Extent(long files, long rows, long bytes) {
        /** For an engine that does not know. */
        public static final Extent NONE = new Extent(0, 0, 0);

        @Override
        public String toString() {
            return files + "/" + rows + "/" + bytes;
        }

        private static Extent parse(String text) {
            String[] fields = text.split("/", -1);
            return new Extent(count(fields[0]), count(fields[1]), count(fields[2]));
        }
    }

    /**
     * What one index answered.
     *
     * @param rows the rows of the zones that it named
     * @param falseZones those zones that held none of the keys, if the query showed that
     */
    record Probe(String index, long keys, long rows, long falseZones) {
        @Override
        public String toString() {
            return index + "/" + keys + "/" + rows + "/" + falseZones;
        }

        private static Probe parse(String text) {
            String[] fields = text.split("/", -1);
            return new Probe(fields[0], count(fields[1]), count(fields[2]), countOrUnknown(fields[3]));
        }
    }

    /**
     * What reading a plan came to.
     *
     * @param filterBytes what was read of the files' own filters, dictionaries and page statistics to rule slices out
     */
    record Outcome(long rowsRead, long bytesRead, long rowsMatched, long zonesInVain, long filterBytes) {
        /** Another program reads the rows. */
        public static final Outcome UNSEEN = new Outcome(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN);

        /** From an engine, which does not tell filters from rows. */
        public Outcome(long rowsRead, long bytesRead, long rowsMatched, long zonesInVain) {
            this(rowsRead, bytesRead, rowsMatched, zonesInVain, UNKNOWN);
        }
    }

    /**
     * A query.
     *
     * @param unaided about what it would have read without the Bloom indexes
     */
    record Query(
            long time,
            Shape shape,
            Extent table,
            Extent unaided,
            Extent planned,
            Outcome outcome,
            long indexBytes,
            List<Probe> probes)
            implements Entry {
        @Override
        public String line() {
            StringJoiner answers = new StringJoiner(",");
            for (Probe probe : probes) {
                answers.add(probe.toString());
            }
            return "query time=" + time + " shape=" + shape + " table=" + table + " unaided=" + unaided + " planned="
                    + planned + " rows_read=" + outcome.rowsRead + " bytes_read=" + outcome.bytesRead + " rows_matched="
                    + outcome.rowsMatched + " zones_in_vain=" + outcome.zonesInVain + " probes=" + answers
                    + " index_bytes=" + indexBytes + " filter_bytes=" + outcome.filterBytes;
        }
    }

    /** A use of an index as a gate. */
    record Check(long time, String index) implements Entry {
        @Override
        public String line() {
            return "check time=" + time + " index=" + index;
        }
    }

    /** A build, refresh or rebuild of one index. */
    record Build(long time, String index, long rowsRead, long bytesRead, long bytesWritten) implements Entry {
        @Override
        public String line() {
            return "build time=" + time + " index=" + index + " rows_read=" + rowsRead + " bytes_read=" + bytesRead
                    + " bytes_written=" + bytesWritten;
        }
    }

    /** Null for a line that is damaged, as a full disk leaves it. */
    static @Nullable Entry parse(String line) {
        try {
            String[] words = line.split(" ", -1);
            Map<String, String> fields = new HashMap<>();
            for (int i = 1; i < words.length; i++) {
                int equals = words[i].indexOf('=');
                if (fields.put(words[i].substring(0, equals), words[i].substring(equals + 1)) != null) {
                    return null;
                }
            }
            return parse(words[0], fields);
        } catch (RuntimeException damaged) {
            return null;
        }
    }

    private static @Nullable Entry parse(String kind, Map<String, String> fields) {
        long time = count(field(fields, "time"));
        return switch (kind) {
            case "query" -> query(time, fields);
            case "check" -> new Check(time, field(fields, "index"));
            case "build" ->
                new Build(
                        time,
                        field(fields, "index"),
                        count(field(fields, "rows_read")),
                        count(field(fields, "bytes_read")),
                        count(field(fields, "bytes_written")));
            default -> null;
        };
    }

    private static Query query(long time, Map<String, String> fields) {
        List<Probe> probes = new ArrayList<>();
        for (String probe : field(fields, "probes").split(",", -1)) {
            if (!probe.isEmpty()) {
                probes.add(Probe.parse(probe));
            }
        }
        return new Query(
                time,
                Shape.parse(field(fields, "shape")),
                Extent.parse(field(fields, "table")),
                Extent.parse(field(fields, "unaided")),
                Extent.parse(field(fields, "planned")),
                new Outcome(
                        countOrUnknown(field(fields, "rows_read")),
                        countOrUnknown(field(fields, "bytes_read")),
                        countOrUnknown(field(fields, "rows_matched")),
                        countOrUnknown(field(fields, "zones_in_vain")),
                        countOrUnknown(fields.getOrDefault("filter_bytes", "-1"))),
                count(field(fields, "index_bytes")),
                probes);
    }

    private static String field(Map<String, String> fields, String name) {
        return Objects.requireNonNull(fields.get(name), name);
    }

    private static long countOrUnknown(String text) {
        return Long.parseLong(text) == UNKNOWN ? UNKNOWN : count(text);
    }

    static long count(String text) {
        long count = Long.parseLong(text);
        if (count < 0) {
            throw new NumberFormatException(text);
        }
        return count;
    }
}
