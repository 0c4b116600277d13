package dev.winnow;

import java.util.List;

/**
 * What a plan reads, and why.
 *
 * @param stages the whole table, and then what is left after each stage
 * @param notes sentences on which indexes were used, and why others were not
 * @param indexBytesRead the bytes of index files that were fetched for the snapshot and the plan
 * @param dataBytes about how much of the data files a query for whole rows fetches, with one match in each run of rows
 *     that an index names
 * @param filterBytes the part of that which is read only to rule rows out: the files' own filters, dictionaries and
 *     page statistics
 * @param tiles a map of the table in file order, with at most 1,000 tiles and 4,000 cells
 * @param keptFiles the paths of the files that the last stage keeps, or of the first 1,000 of them
 */
public record Explanation(
        List<Stage> stages,
        List<String> notes,
        long indexBytesRead,
        long dataBytes,
        long filterBytes,
        List<Tile> tiles,
        List<String> keptFiles) {
    /**
     * What is left after a stage.
     *
     * @param zones the runs of up to 20,000 rows
     * @param bytes the rows' share of their files' bytes, for all columns
     */
    public record Stage(String name, long files, long rowGroups, long zones, long rows, long bytes) {}

    /**
     * One file, or in a large table a run of files.
     *
     * @param path that of the first of its files that is kept for longest
     * @param cells its zones, or runs of them if there is no room; for each, the position of the last
     *     stage that keeps some of it
     */
    public record Tile(String path, int files, long rows, List<Integer> cells) {}

    public Stage table() {
        return stages.get(0);
    }

    public Stage planned() {
        return stages.get(stages.size() - 1);
    }
}
