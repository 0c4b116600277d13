package dev.winnow.index;

import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The runs of rows that a key segment covers, numbered from 0. A file may come up more than once. Neighbours of equal
 * length are kept as one series, so that small zones take no longer to load than large ones.
 */
public final class Zones {
    /** The rows at which writers end a page. Reports and samples count in zones of this size. */
    public static final long USUAL_ROWS = 20_000;

    /** A little more, since writers check a page's size only now and then. */
    public static final long MAX_ROWS = 21_000;

    /** The most rows of a zone that seek points lead to. Each halving costs a bit a key. */
    public static final long SMALL_ROWS = 1_280;

    /** The most files of a segment, whose footer names them all and is read in one piece. */
    public static final int MAX_FILES = 250_000;

    /** One entry for each stretch of zones that rise within one file. Empty if the zones were read. */
    private final List<FileIdentity> added = new ArrayList<>();

    // For each series: its file, the number of its first zone, its first row, and the rows of each zone.
    private int[] files = new int[4];
    private int[] firstZones = new int[4];
    private long[] starts = new long[4];
    private int[] zoneRows = new int[4];

    private int seriesCount;
    private int fileCount;
    private int count;

    /** Cuts the rows from {@code start} up to {@code end} evenly into as few zones as can hold them. */
    public static List<RowRanges> split(long start, long end) {
        long rows = end - start;
        long parts = (rows + MAX_ROWS - 1) / MAX_ROWS;
        List<RowRanges> zones = new ArrayList<>();
        for (long part = 0; part < parts; part++) {
            zones.add(RowRanges.of(start + rows * part / parts, start + rows * (part + 1) / parts));
        }
        return zones;
    }

    /** Adds a zone, and returns its number. Only while the segment is being built. */
    public int add(FileIdentity file, long start, long end) {
        if (fileCount == 0 || !added.get(fileCount - 1).equals(file) || start < seriesEnd(seriesCount - 1)) {
            added.add(file);
            fileCount++;
        }
        addToLastFile(start, Math.toIntExact(end - start), 1);
        return count - 1;
    }

    private void addToLastFile(long start, int rows, int zones) {
        int last = seriesCount - 1;
        if (last < 0 || files[last] != fileCount - 1 || start != seriesEnd(last) || rows != zoneRows[last]) {
            if (seriesCount == files.length) {
                resize(2 * seriesCount);
            }
            files[seriesCount] = fileCount - 1;
            firstZones[seriesCount] = count;
            starts[seriesCount] = start;
            zoneRows[seriesCount++] = rows;
        }
        count = Math.addExact(count, zones);
    }

    private void resize(int capacity) {
        files = Arrays.copyOf(files, capacity);
        firstZones = Arrays.copyOf(firstZones, capacity);
        starts = Arrays.copyOf(starts, capacity);
        zoneRows = Arrays.copyOf(zoneRows, capacity);
    }

    private int zonesIn(int series) {
        return (series + 1 < seriesCount ? firstZones[series + 1] : count) - firstZones[series];
    }

    private long seriesEnd(int series) {
        return starts[series] + (long) zonesIn(series) * zoneRows[series];
    }

    private int seriesOf(int zone) {
        int found = Arrays.binarySearch(firstZones, 0, seriesCount, Objects.checkIndex(zone, count));
        return found < 0 ? -found - 2 : found;
    }

    public int count() {
        return count;
    }

    public int seriesCount() {
        return seriesCount;
    }

    /** A file counts once for each stretch of zones that rise within it. */
    public int fileCount() {
        return fileCount;
    }

    /** The zone's number among its segment's {@link Segment#files}. */
    public int file(int zone) {
        return files[seriesOf(zone)];
    }

    public long start(int zone) {
        int series = seriesOf(zone);
        return starts[series] + (long) (zone - firstZones[series]) * zoneRows[series];
    }

    public long end(int zone) {
        int series = seriesOf(zone);
        return starts[series] + (zone - firstZones[series] + 1L) * zoneRows[series];
    }

    /** The rows of each file, by its number. */
    public List<RowRanges> rowsByFile() {
        List<RowRanges> rows = new ArrayList<>(fileCount);
        for (int file = 0, series = 0; file < fileCount; file++) {
            RowRanges.Builder ranges = new RowRanges.Builder();
            for (; series < seriesCount && files[series] == file; series++) {
                ranges.add(starts[series], seriesEnd(series));
            }
            rows.add(ranges.build());
        }
        return rows;
    }

    void write(IndexOutput out) {
        out.number(fileCount);
        for (int file = 0, series = 0; file < fileCount; file++) {
            int end = series;
            while (end < seriesCount && files[end] == file) {
                end++;
            }
            out.identity(added.get(file)).number(end - series);
            for (long row = 0; series < end; row = seriesEnd(series++)) {
                out.number(starts[series] - row).number(zoneRows[series]).number(zonesIn(series));
            }
        }
    }

    static Zones read(IndexInput in, Consumer<FileIdentity> named) {
        Zones zones = new Zones();
        for (int files = in.count(); files > 0; files--) {
            named.accept(in.identity());
            zones.fileCount++;
            long row = 0;
            for (int left = in.count(); left > 0; left--) {
                long start = Math.addExact(row, in.number());
                int rows = in.atMost(Integer.MAX_VALUE);
                int count = in.version() == 1 ? 1 : in.atMost(Postings.maxZones(0) - zones.count);
                IndexInput.require(count > 0);
                row = Math.addExact(start, (long) rows * count);
                zones.addToLastFile(start, rows, count);
            }
        }
        zones.resize(zones.seriesCount);
        return zones;
    }
}
