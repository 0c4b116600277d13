package dev.winnow.cli.upkeep;

import dev.winnow.IndexStatus;
import dev.winnow.TableStatus;
import dev.winnow.Usage;
import dev.winnow.cli.command.Reports;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A table's indexes, and what the query log says of them, in words or JSON. */
public record StatusReport(TableStatus status, Usage usage, TableArguments table) {
    private static final int LABEL_WIDTH = 17;
    private static final Usage.OfIndex UNUSED = new Usage.OfIndex(0, 0, 0);

    void print(Output out) {
        out.line("Table " + table.location + ": " + Amounts.count(status.files(), "file") + ", "
                + Amounts.count(status.rows(), "row") + ", " + Amounts.bytes(status.bytes()));
        if (status.indexes().isEmpty()) {
            out.line("There is no index. To choose columns and build one: " + table.command("index"));
            return;
        }
        out.line("Zone maps: " + Amounts.bytes(status.zoneMapBytes()) + " for "
                + Amounts.part(status.zoneMapFiles(), status.files(), "file"));
        out.line("Seek points: " + Amounts.bytes(status.seekPointBytes()) + " for "
                + Amounts.part(status.seekPointFiles(), status.files(), "file"));
        status.lastRefresh().ifPresent(time -> out.line("Last refresh: " + time.truncatedTo(ChronoUnit.SECONDS)));
        status.indexes().forEach(index -> print(index, out));
        if (usage.queries() + usage.builds() > 0) {
            printCosts(out);
        }
    }

    private void print(IndexStatus index, Output out) {
        out.line("");
        out.line("Index " + index.name());
        field(out, "columns", String.join(", ", index.columns()));
        index.prefix().ifPresent(bytes -> field(out, "prefix", Amounts.count(bytes, "byte")));
        field(
                out,
                "size",
                Amounts.bytes(index.bytes()) + " in " + Amounts.count(index.segments(), "segment") + ", "
                        + Amounts.rounded(100 * share(index)) + "% of the data");
        field(
                out,
                "keys",
                Amounts.count(index.keys()) + ", at " + Amounts.rounded(index.bitsPerKey()) + " bits per key");
        field(
                out,
                "coverage",
                Amounts.part(index.filesCovered(), status.files(), "file") + ", "
                        + Amounts.part(index.rowsCovered(), status.rows(), "row"));
        field(out, "false positives", expectedWaste(index.wastedZones()));
        Usage.OfIndex use = useOf(index);
        if (use.keysJudged() > 0) {
            field(
                    out,
                    "",
                    "so far, looking up " + Amounts.count(use.keysJudged(), "key") + " has read "
                            + Amounts.count(use.falseZones(), "zone") + " in vain");
        }
        index.fpp()
                .ifPresent(fpp -> field(
                        out,
                        "fpp",
                        Amounts.rounded(fpp) + " allowed, " + Amounts.rounded(rate(index.wastedZones(), index))
                                + " expected"));
        field(
                out,
                "state",
                switch (index.upkeep()) {
                    case NONE -> "up to date";
                    case REFRESH -> "needs a refresh; run: " + remedy(index);
                    case REBUILD -> "the table has outgrown the index; run: " + remedy(index);
                });
    }

    /** A small number of zones is also the chance of reading one, and a chance is easier to picture. */
    static String expectedWaste(double zones) {
        if (zones >= 0.5) {
            return "a lookup is expected to read " + Amounts.rounded(zones) + " zones of rows in vain";
        }
        String lookups = zones < 1e-9
                ? "fewer than 1 lookup in a billion"
                : "1 lookup in " + Amounts.count(new BigDecimal(1 / zones, new MathContext(2)).longValue());
        return lookups + " is expected to read a zone of rows in vain";
    }

    private static void field(Output out, String label, String value) {
        out.line("  " + StringUtils.rightPad(label, LABEL_WIDTH) + value);
    }

    /** What the table needs most, with the command for it. */
    Optional<String> problem(Lag lag) {
        if (status.indexes().isEmpty()) {
            return Optional.of("There is no index. Run: " + table.command("index"));
        }
        for (IndexStatus index : status.indexes()) {
            if (index.upkeep() == IndexStatus.Upkeep.REBUILD) {
                return Optional.of("The table has outgrown the index " + index.name() + ". Run: " + remedy(index));
            }
        }
        return status.indexes().stream()
                .filter(index -> index.upkeep() == IndexStatus.Upkeep.REFRESH && !lag.allows(index, status))
                .findFirst()
                .map(index -> "The index " + index.name()
                        + (index.filesCovered() == status.files()
                                ? " was built by another version of Winnow"
                                : " covers only " + Amounts.part(index.filesCovered(), status.files(), "file"))
                        + ". Run: " + remedy(index));
    }

    private void printCosts(Output out) {
        out.line("");
        out.line("Costs and savings, from the log of " + Amounts.count(usage.queries(), "query")
                + usage.since()
                        .map(time -> " since " + time.truncatedTo(ChronoUnit.SECONDS))
                        .orElse(""));
        field(
                out,
                "building",
                Amounts.bytes(usage.buildBytesRead()) + " read and " + Amounts.bytes(usage.buildBytesWritten())
                        + " written in " + Amounts.count(usage.builds(), "build"));
        field(out, "storing", Amounts.bytes(storedBytes()) + " of index files");
        field(
                out,
                "querying",
                Amounts.bytes(usage.probeBytes()) + " read from the index, " + Amounts.bytes(usage.dataBytesRead())
                        + " from the data");
        field(out, "saved", Amounts.bytes(usage.savedBytes()) + " of data that the queries did not have to read");
    }

    public JsonObject json() {
        return new JsonObject()
                .with("files", status.files())
                .with("rows", status.rows())
                .with("bytes", status.bytes())
                .with("zone_map_bytes", status.zoneMapBytes())
                .with("zone_map_files", status.zoneMapFiles())
                .with("seek_point_bytes", status.seekPointBytes())
                .with("seek_point_files", status.seekPointFiles())
                .with("last_refresh", status.lastRefresh().orElse(null))
                .with("behind_since", status.behindSince().orElse(null))
                .with("indexes", status.indexes().stream().map(this::json).toList())
                .with(
                        "costs",
                        new JsonObject()
                                .with("queries", usage.queries())
                                .with("since", usage.since().orElse(null))
                                .with("builds", usage.builds())
                                .with("build_bytes_read", usage.buildBytesRead())
                                .with("build_bytes_written", usage.buildBytesWritten())
                                .with("stored_bytes", storedBytes())
                                .with("probe_bytes", usage.probeBytes())
                                .with("saved_bytes", usage.savedBytes())
                                .with("data_bytes_read", usage.dataBytesRead())
                                .with("zones_in_vain", usage.zonesInVain()));
    }

    private JsonObject json(IndexStatus index) {
        Double observed = observedWaste(index);
        return Reports.json(index)
                .with("share_of_data", share(index))
                .with("command", remedy(index))
                .with("uses", useOf(index).uses())
                .with("keys_observed", useOf(index).keysJudged())
                .with("observed_wasted_zones", observed)
                .with("expected_false_positive_rate", rate(index.wastedZones(), index))
                .with("observed_false_positive_rate", observed == null ? null : rate(observed, index));
    }

    private Usage.OfIndex useOf(IndexStatus index) {
        return usage.indexes().getOrDefault(index.name(), UNUSED);
    }

    private @Nullable Double observedWaste(IndexStatus index) {
        Usage.OfIndex use = useOf(index);
        return use.keysJudged() == 0 ? null : (double) use.falseZones() / (double) use.keysJudged();
    }

    /** The chance that a file without the key is opened, which is what fpp bounds. */
    private static double rate(double wastedZones, IndexStatus index) {
        return Math.min(1, wastedZones / (double) Math.max(1, index.filesCovered()));
    }

    private long storedBytes() {
        return status.zoneMapBytes()
                + status.seekPointBytes()
                + status.indexes().stream().mapToLong(IndexStatus::bytes).sum();
    }

    private @Nullable String remedy(IndexStatus index) {
        return switch (index.upkeep()) {
            case NONE -> null;
            case REFRESH -> table.command("refresh");
            case REBUILD -> table.command("rebuild", index.name());
        };
    }

    private double share(IndexStatus index) {
        return status.bytes() == 0 ? 0 : (double) index.bytes() / status.bytes();
    }
}
