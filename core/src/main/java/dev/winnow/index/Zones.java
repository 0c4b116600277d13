package dev.winnow.index;

import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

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

    private final List<FileIdentity> files = new ArrayList<>();
    private final List<Series> series = new ArrayList<>();
    private int count;

    /** Zones of {@code rows} each that follow each other. */
    private record Series(int file, int firstZone, int zones, long start, long rows) {
        long end() {
            return start + zones * rows;
        }
    }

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
        add(file, start, end - start, 1);
        return count - 1;
    }

    private void add(FileIdentity file, long start, long rows, int zones) {
        Series last = series.isEmpty() ? null : series.get(series.size() - 1);
        if (last == null || !files.get(last.file).equals(file) || start < last.end()) {
            files.add(file);
        }
        if (last != null && last.file == files.size() - 1 && start == last.end() && rows == last.rows) {
            series.set(series.size() - 1, new Series(last.file, last.firstZone, last.zones + zones, last.start, rows));
        } else {
            series.add(new Series(files.size() - 1, count, zones, start, rows));
        }
        count = Math.addExact(count, zones);
    }

    private Series seriesOf(int zone) {
        Objects.checkIndex(zone, count);
        int low = 0;
        for (int high = series.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (series.get(middle).firstZone <= zone) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return series.get(low);
    }

    public int count() {
        return count;
    }

    public int seriesCount() {
        return series.size();
    }

    /** One entry for each stretch of zones that rise within one file. */
    public List<FileIdentity> files() {
        return files;
    }

    /** The zone's position in {@link #files}. */
    public int file(int zone) {
        return seriesOf(zone).file;
    }

    public long start(int zone) {
        Series found = seriesOf(zone);
        return found.start + (zone - found.firstZone) * found.rows;
    }

    public long end(int zone) {
        Series found = seriesOf(zone);
        return found.start + (zone - found.firstZone + 1) * found.rows;
    }

    /** The rows of each entry of {@link #files}. */
    public List<RowRanges> rowsByFile() {
        List<RowRanges> rows = new ArrayList<>(files.size());
        for (List<Series> ofFile : seriesByFile()) {
            RowRanges.Builder ranges = new RowRanges.Builder();
            for (Series next : ofFile) {
                ranges.add(next.start, next.end());
            }
            rows.add(ranges.build());
        }
        return rows;
    }

    private List<List<Series>> seriesByFile() {
        List<List<Series>> byFile = new ArrayList<>(files.size());
        for (int first = 0, end = 1; first < series.size(); end++) {
            if (end == series.size() || series.get(end).file != series.get(first).file) {
                byFile.add(series.subList(first, end));
                first = end;
            }
        }
        return byFile;
    }

    void write(IndexOutput out) {
        out.list(seriesByFile(), ofFile -> {
            out.identity(files.get(ofFile.get(0).file)).number(ofFile.size());
            long row = 0;
            for (Series next : ofFile) {
                out.number(next.start - row).number(next.rows).number(next.zones);
                row = next.end();
            }
        });
    }

    static Zones read(IndexInput in) {
        Zones zones = new Zones();
        for (int files = in.count(); files > 0; files--) {
            FileIdentity file = in.identity();
            long row = 0;
            for (int left = in.count(); left > 0; left--) {
                long start = Math.addExact(row, in.number());
                long rows = in.number();
                int count = in.version() == 1 ? 1 : in.atMost(Postings.maxZones(0) - zones.count);
                IndexInput.require(count > 0);
                row = Math.addExact(start, Math.multiplyExact(rows, count));
                zones.add(file, start, rows, count);
            }
        }
        return zones;
    }
}
