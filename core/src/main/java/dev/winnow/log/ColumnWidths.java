package dev.winnow.log;

import dev.winnow.WinnowException;
import dev.winnow.index.KeySpec;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The stored bytes that a row takes in each column, from the footers of a few files. For one thread. */
public final class ColumnWidths {
    private static final int SAMPLED_FILES = 8;

    private final Manifest manifest;
    private final Map<List<String>, Double> widths = new HashMap<>();

    public ColumnWidths(Manifest manifest) {
        this.manifest = manifest;
    }

    /** The sum over these columns, each given by its names down to a field. One that no file stores counts nothing. */
    public double of(Collection<List<String>> columns) {
        return columns.stream()
                .distinct()
                .filter(column -> !column.isEmpty())
                .mapToDouble(column -> widths.computeIfAbsent(column, this::measure))
                .sum();
    }

    private double measure(List<String> column) {
        KeySpec keys = KeySpec.of(List.of(column)).in(manifest.schema().root());
        double bytes = 0;
        long rows = 0;
        for (TableFile file : manifest.sample(SAMPLED_FILES)) {
            int group = file.groupOf(0);
            Reference stored = keys.find(file.schema(), 0);
            try {
                for (Field leaf :
                        stored == null ? List.<Field>of() : stored.target().leaves()) {
                    bytes += (double) manifest.data()
                            .read(file, (source, footer) -> footer.details().chunk(source, group, leaf))
                            .bytes();
                }
                rows += file.groupStarts()[group + 1] - file.groupStarts()[group];
            } catch (WinnowException e) {
                // The other files will do for a mean.
            }
        }
        return bytes / Math.max(1, rows);
    }
}
