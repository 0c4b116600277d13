package dev.winnow.build;

import dev.winnow.data.Bounds;
import dev.winnow.index.Checks;
import dev.winnow.index.IndexFile;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The measurements of one file, which may overlap and leave gaps. */
final class FileMeasurements {
    private final TableFile file;
    private final Map<Integer, List<Measurement>> byLeaf = new TreeMap<>();
    private boolean statisticsWrong;

    FileMeasurements(TableFile file, List<Measurement> measurements) {
        this.file = file;
        measurements.forEach(this::add);
    }

    /** What an earlier build has measured, so that the file's next zone map keeps it. */
    static List<Measurement> recordedIn(ZoneMapSegment.Entry entry, IndexFile.Reader reader) {
        List<Measurement> measurements = new ArrayList<>();
        long[] starts = entry.groupStarts();
        for (Field leaf : entry.schema().leaves()) {
            List<Bounds> bounds = entry.checks().hasMeasured(leaf) ? entry.bounds(reader, leaf) : List.of();
            for (int group = 0; group < bounds.size(); group++) {
                RowRanges rows = RowRanges.of(starts[group], starts[group + 1]);
                measurements.add(new Measurement(
                        leaf.ordinal(),
                        group,
                        rows,
                        bounds.get(group),
                        !entry.checks().statisticsWrong()));
            }
        }
        return measurements;
    }

    void add(Measurement measurement) {
        byLeaf.computeIfAbsent(measurement.leaf(), unused -> new ArrayList<>()).add(measurement);
        statisticsWrong |= !measurement.claimsHold();
    }

    RowRanges missingRows(Field leaf) {
        RowRanges missing = file.allRows();
        for (Measurement measurement : byLeaf.getOrDefault(leaf.ordinal(), List.of())) {
            missing = missing.minus(measurement.rows());
        }
        return missing;
    }

    Checks checks() {
        List<Integer> measured = file.schema().leaves().stream()
                .filter(leaf ->
                        byLeaf.containsKey(leaf.ordinal()) && missingRows(leaf).isEmpty())
                .map(Field::ordinal)
                .toList();
        return new Checks(measured, statisticsWrong);
    }

    /** For each row group, of a field that has no missing rows. */
    List<Bounds> bounds(Field leaf) {
        Bounds[] groups = new Bounds[file.groupCount()];
        Arrays.fill(groups, Bounds.EMPTY);
        for (Measurement measurement : byLeaf.getOrDefault(leaf.ordinal(), List.of())) {
            groups[measurement.group()] = groups[measurement.group()].union(measurement.bounds());
        }
        return Arrays.stream(groups)
                .map(bounds -> bounds.withoutAncient(leaf.type()))
                .toList();
    }
}
