package dev.winnow.cli.upkeep;

import dev.winnow.IndexStatus;
import dev.winnow.TableStatus;
import dev.winnow.Usage;
import dev.winnow.cli.command.Reports;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's indexes, and what the query log says of them, in words or JSON. */
public record StatusReport(TableStatus status, Usage usage, TableArguments table) {
    private static final Usage.OfIndex UNUSED = new Usage.OfIndex(0, 0, 0);

    void print(Output out) {
        out.line("Table " + table.location + ": " + Amounts.count(status.files(), "file") + ", "
                + Amounts.count(status.rows(), "row") + ", " + Amounts.bytes(status.bytes()));
        if (status.indexes().isEmpty()) {
            out.line("There is no index. To choose columns and build one: " + table.command("index"));
            return;
        }
        out.line("Zone maps: " + Amounts.bytes(status.zoneMapBytes()) + " for " + Amounts.count(status.zoneMapFiles())
                + " of " + Amounts.count(status.files(), "file"));
        out.line("Seek points: " + Amounts.bytes(status.seekPointBytes()) + " for "
                + Amounts.count(status.seekPointFiles()) + " of " + Amounts.count(status.files(), "file"));
        status.lastRefresh().ifPresent(time -> out.line("Last refresh: " + time.truncatedTo(ChronoUnit.SECONDS)));
        status.indexes().forEach(index -> print(index, out));
        if (usage.queries() + usage.builds() > 0) {
            printCosts(out);
        }
    }

    private void print(IndexStatus index, Output out) {
        Usage.OfIndex use = useOf(index);
        Double observed = observedWaste(index);
        out.line("");
        out.line("Index " + index.name());
        out.line("  columns       " + String.join(", ", index.columns()));
        index.prefix().ifPresent(bytes -> out.line("  prefix        " + Amounts.count(bytes, "byte")));
        index.fpp().ifPresent(fpp -> out.line("  fpp           " + Amounts.rounded(fpp)));
        out.line("  size          " + Amounts.bytes(index.bytes()) + " in " + Amounts.count(index.segments(), "segment")
                + ", " + Amounts.rounded(100 * share(index)) + "% of the data");
        out.line("  keys          " + Amounts.count(index.keys()) + ", at " + Amounts.rounded(index.bitsPerKey())
                + " bits per key");
        out.line("  coverage      " + Amounts.part(index.filesCovered(), status.files()) + " files, "
                + Amounts.part(index.rowsCovered(), status.rows()) + " rows");
        out.line("  wasted zones  " + Amounts.rounded(index.wastedZones()) + " per lookup expected"
                + (observed == null ? "" : ", " + Amounts.rounded(observed) + " observed"));
        out.line("  false hits    " + Amounts.rounded(100 * rate(index.wastedZones(), index)) + "% of files expected"
                + (observed == null
                        ? "; no lookup observed yet"
                        : ", " + Amounts.rounded(100 * rate(observed, index)) + "% observed for "
                                + Amounts.count(use.keysJudged(), "key")));
        out.line("  upkeep        "
                + switch (index.upkeep()) {
                    case NONE -> "none needed";
                    case REFRESH -> "some files are not covered; run: " + remedy(index);
                    case REBUILD -> "the table has outgrown the index; run: " + remedy(index);
                });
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
                                ? " is from another version"
                                : " covers " + Amounts.count(index.filesCovered()) + " of "
                                        + Amounts.count(status.files(), "file"))
                        + ". Run: " + remedy(index));
    }

    private void printCosts(Output out) {
        out.line("");
        out.line("Costs, from the log of " + Amounts.count(usage.queries())
                + (usage.queries() == 1 ? " query" : " queries")
                + usage.since()
                        .map(time -> " since " + time.truncatedTo(ChronoUnit.SECONDS))
                        .orElse(""));
        out.line("  building      " + Amounts.bytes(usage.buildBytesRead()) + " read and "
                + Amounts.bytes(usage.buildBytesWritten()) + " written in " + Amounts.count(usage.builds(), "build"));
        out.line("  storing       " + Amounts.bytes(storedBytes()));
        out.line("  probing       " + Amounts.bytes(usage.probeBytes()) + " read");
        out.line("  saved         " + Amounts.bytes(usage.savedBytes()) + " not read; the queries read "
                + Amounts.bytes(usage.dataBytesRead()) + " of data");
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
