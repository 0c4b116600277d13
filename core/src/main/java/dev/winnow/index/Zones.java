package dev.winnow.index;

import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The runs of rows that a key segment covers, numbered from 0. A file may come up more than once. */
public final class Zones {
    /** The rows at which writers end a page. Reports and samples count in zones of this size. */
    public static final long USUAL_ROWS = 20_000;

    /** A little more, since writers check a page's size only now and then. */
    public static final long MAX_ROWS = 21_000;

    private final List<FileIdentity> files = new ArrayList<>();
    private int[] fileOfZone = new int[16];
    private long[] starts = new long[16];
    private long[] ends = new long[16];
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
        if (files.isEmpty() || !files.get(files.size() - 1).equals(file) || start < ends[count - 1]) {
            files.add(file);
        }
        if (count == starts.length) {
            fileOfZone = Arrays.copyOf(fileOfZone, 2 * count);
            starts = Arrays.copyOf(starts, 2 * count);
            ends = Arrays.copyOf(ends, 2 * count);
        }
        fileOfZone[count] = files.size() - 1;
        starts[count] = start;
        ends[count] = end;
        return count++;
    }

    public int count() {
        return count;
    }

    /** One entry for each stretch of zones that rise within one file. */
    public List<FileIdentity> files() {
        return files;
    }

    /** The zone's position in {@link #files}. */
    public int file(int zone) {
        return fileOfZone[zone];
    }

    public long start(int zone) {
        return starts[zone];
    }

    public long end(int zone) {
        return ends[zone];
    }

    /** The rows of each entry of {@link #files}. */
    public List<RowRanges> rowsByFile() {
        List<RowRanges> rows = new ArrayList<>(files.size());
        for (int zone = 0; zone < count; ) {
            RowRanges.Builder ranges = new RowRanges.Builder();
            for (int file = fileOfZone[zone]; zone < count && fileOfZone[zone] == file; zone++) {
                ranges.add(starts[zone], ends[zone]);
            }
            rows.add(ranges.build());
        }
        return rows;
    }

    void write(IndexOutput out) {
        out.number(files.size());
        for (int zone = 0; zone < count; ) {
            int next = zone;
            while (next < count && fileOfZone[next] == fileOfZone[zone]) {
                next++;
            }
            out.identity(files.get(fileOfZone[zone])).number(next - zone);
            for (long row = 0; zone < next; row = ends[zone++]) {
                out.number(starts[zone] - row).number(ends[zone] - starts[zone]);
            }
        }
    }

    static Zones read(IndexInput in) {
        Zones zones = new Zones();
        for (int files = in.count(); files > 0; files--) {
            FileIdentity file = in.identity();
            long row = 0;
            for (int left = in.count(); left > 0; left--) {
                long start = Math.addExact(row, in.number());
                row = Math.addExact(start, in.number());
                zones.add(file, start, row);
            }
        }
        return zones;
    }
}
