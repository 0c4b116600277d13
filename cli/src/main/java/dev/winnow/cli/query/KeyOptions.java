package dev.winnow.cli.query;

import dev.winnow.UsageException;
import dev.winnow.cli.command.Times;
import dev.winnow.cli.keys.KeyFile;
import dev.winnow.cli.keys.KeyList;
import dev.winnow.cli.spi.CsvFile;
import java.io.IOException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the keys and literals for a table are read. */
final class KeyOptions {
    @Option(
            names = "--keys-header",
            paramLabel = "NAME",
            order = 52,
            description = "The heading of the keys in a CSV file, if it differs from the column's name.")
    @Nullable
    String header;

    @Option(
            names = "--keys-verbatim",
            order = 53,
            description = "Take every line as a key, including its spaces, quotes and commas.")
    boolean verbatim;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            order = 60,
            description = "The time zone for the timestamps that you type and those that are printed (default: UTC).")
    @Nullable
    String timeZone;

    ZoneId zone() {
        return Times.zone(timeZone);
    }

    boolean describesFile() {
        return header != null || verbatim;
    }

    void check() {
        if (verbatim && header != null) {
            throw new UsageException("With --keys-verbatim a file has no header. Leave out --keys-header.");
        }
    }

    void read(CsvFile file, KeyList keys) throws IOException {
        if (verbatim) {
            new KeyFile(file, keys).readVerbatim();
        } else {
            new KeyFile(file, keys).read(header);
        }
    }
}
