package dev.winnow.manifest;

import dev.winnow.index.Definition;
import dev.winnow.index.KeySegment;
import dev.winnow.index.Zones;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.RowRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Which rows of a manifest one index's segments speak for. Immutable. */
public final class Coverage {
    /** A segment's file is gone or changed, or newer segments cover the same rows. */
    public static final int DEAD = -1;

    /** Nearly every file is covered whole, and those share this object. */
    private static final RowRanges WHOLE_FILE = RowRanges.of(0, Long.MAX_VALUE);

    private final Definition definition;
    private final List<TableFile> files;
    private final List<Part> parts = new ArrayList<>();
    private final RowRanges[] covered;
    private final RowRanges[] upToDate;
    private final BitSet incomplete = new BitSet();
    private final BitSet constant = new BitSet();
    private final int unknownFiles;
    private final int filesDue;

    /**
     * One segment.
     *
     * @param fileNumbers for each of the segment's files, its number in the manifest, or {@link #DEAD}
     * @param liveShare the share of its rows that are not dead
     */
    public record Part(KeySegment segment, int[] fileNumbers, double liveShare) {
        public int fileNumberOf(int zone) {
            return fileNumbers[segment.zones().file(zone)];
        }

        public double livePostings() {
            return segment.postings() * liveShare;
        }
    }

    /** The current segments come first, and the newest first among those. */
    Coverage(Definition definition, List<KeySegment> segments, Manifest manifest, FileMatcher matcher) {
        this.definition = definition;
        files = manifest.files();
        covered = new RowRanges[manifest.files().size()];
        Arrays.fill(covered, RowRanges.NONE);
        RowRanges[] current = covered;
        for (KeySegment segment : segments) {
            if (!segment.isCurrent() && current == covered) {
                current = covered.clone();
            }
            parts.add(part(segment, manifest, matcher));
        }
        upToDate = current;
        for (TableFile file : manifest.files()) {
            if (covered[file.number()].rowCount() < file.rowCount()) {
                // Earlier rules noticed a wrong offset index only in a file that they read whole, so an outdated
                // segment counts only for such a file.
                covered[file.number()] = upToDate[file.number()];
                incomplete.set(file.number());
            }
            constant.set(file.number(), hasConstantKey(file, manifest));
        }
        BitSet unknown = manifest.unreadable();
        unknown.or(incomplete);
        filesDue = unknown.cardinality();
        incomplete.or(constant);
        unknown.or(constant);
        unknownFiles = unknown.cardinality();
    }

    /** Segments have only the keys that a file stores, so they say nothing of a value that its table supplies. */
    private boolean hasConstantKey(TableFile file, Manifest manifest) {
        for (int part = 0;
                manifest.snapshot().schema().isPresent()
                        && part < definition.keys().columns().size();
                part++) {
            Reference key = definition.keys().find(manifest.schema().root(), part);
            if (key != null && file.partition().constant(key.column(), file.schema()) != null) {
                return true;
            }
        }
        return false;
    }

    private Part part(KeySegment segment, Manifest manifest, FileMatcher matcher) {
        Zones zones = segment.zones();
        List<RowRanges> rowsByFile = zones.rowsByFile();
        int[] numbers = new int[rowsByFile.size()];
        double live = 0;
        double total = 0;
        for (int i = 0; i < numbers.length; i++) {
            RowRanges rows = rowsByFile.get(i);
            total += (double) rows.rowCount();
            // A segment's facts hold only for the very version of the file that it was built from.
            int listed = segment.hasValidKeys() ? matcher.position(segment, i) : PathTable.NONE;
            TableFile file = listed == PathTable.NONE ? null : manifest.file(matcher.listed(listed));
            numbers[i] = DEAD;
            if (file != null && !rows.isEmpty() && rows.end(rows.size() - 1) <= file.rowCount()) {
                RowRanges before = covered[file.number()];
                RowRanges after = before.union(rows);
                covered[file.number()] = after.rowCount() >= file.rowCount() ? WHOLE_FILE : after;
                if (!covered[file.number()].equals(before)) {
                    numbers[i] = file.number();
                    live += (double) rows.rowCount();
                }
            }
        }
        return new Part(segment, numbers, total == 0 ? 0 : live / total);
    }

    public Definition definition() {
        return definition;
    }

    public long rowCount(int fileNumber) {
        return files.get(fileNumber).rowCount();
    }

    public List<Part> parts() {
        return parts;
    }

    /** The rows of a file that no segment speaks for. */
    public RowRanges uncovered(TableFile file) {
        if (constant.get(file.number())) {
            return file.allRows();
        }
        return incomplete.get(file.number()) ? file.allRows().minus(covered[file.number()]) : RowRanges.NONE;
    }

    /** The rows of a file that a refresh reads: the uncovered ones, and those that only outdated segments cover. */
    public RowRanges due(TableFile file) {
        return file.allRows().minus(upToDate[file.number()]);
    }

    /** The numbers of the files with uncovered rows. */
    public BitSet incompleteFiles() {
        return (BitSet) incomplete.clone();
    }

    /** How many files may hold a key that the index lacks: those, and the unreadable ones, whose rows nobody knows. */
    public int unknownFiles() {
        return unknownFiles;
    }

    /** How many files a refresh has to read. */
    public int filesDue() {
        return filesDue;
    }
}
