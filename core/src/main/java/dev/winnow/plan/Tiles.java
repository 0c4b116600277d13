package dev.winnow.plan;

import dev.winnow.Explanation.Tile;
import dev.winnow.index.Zones;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan.FileRows;
import dev.winnow.spi.data.RowRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Draws the stages of a plan as a map whose size does not depend on the table's. */
final class Tiles {
    private static final int MAX_TILES = 1_000;
    private static final int MAX_CELLS = 4_000;

    private Tiles() {}

    /** The first stage is the whole table. */
    static List<Tile> of(List<TableFile> files, List<List<FileRows>> stages) {
        int filesPerTile = Math.max(1, (files.size() + MAX_TILES - 1) / MAX_TILES);
        int[][] cells = new int[(files.size() + filesPerTile - 1) / filesPerTile][];
        for (int tile = 0; tile < cells.length; tile++) {
            long zones = filesPerTile > 1 ? 1 : (files.get(tile).rowCount() + Zones.USUAL_ROWS - 1) / Zones.USUAL_ROWS;
            cells[tile] = new int[(int) Math.max(1, Math.min(zones, MAX_CELLS / cells.length))];
        }
        Map<Integer, TableFile> keptLongest = new HashMap<>();
        for (int stage = 1; stage < stages.size(); stage++) {
            Map<Integer, TableFile> firstKept = new HashMap<>();
            for (FileRows kept : stages.get(stage)) {
                int tile = kept.file().number() / filesPerTile;
                mark(cells[tile], kept, stage);
                firstKept.putIfAbsent(tile, kept.file());
            }
            keptLongest.putAll(firstKept);
        }
        List<Tile> tiles = new ArrayList<>();
        for (int tile = 0; tile < cells.length; tile++) {
            List<TableFile> members =
                    files.subList(tile * filesPerTile, Math.min(files.size(), (tile + 1) * filesPerTile));
            tiles.add(new Tile(
                    keptLongest.getOrDefault(tile, members.get(0)).identity().path(),
                    members.size(),
                    members.stream().mapToLong(TableFile::rowCount).sum(),
                    Arrays.stream(cells[tile]).boxed().toList()));
        }
        return tiles;
    }

    /** Real zones follow pages and may not line up with the cells, so a range marks only the cells that it mostly lies in. */
    private static void mark(int[] cells, FileRows kept, int stage) {
        RowRanges rows = kept.rows();
        double cellRows =
                Math.max((double) Zones.USUAL_ROWS, (double) kept.file().rowCount() / cells.length);
        for (int range = 0; range < rows.size(); range++) {
            double start = rows.start(range) / cellRows;
            double end = rows.end(range) / cellRows;
            for (int cell = (int) start; cell < Math.min(end, cells.length); cell++) {
                double length = Math.min(1, kept.file().rowCount() / cellRows - cell);
                if (Math.min(end, cell + 1) - Math.max(start, cell) >= 0.49 * Math.min(length, end - start)) {
                    cells[cell] = stage;
                }
            }
        }
    }
}
