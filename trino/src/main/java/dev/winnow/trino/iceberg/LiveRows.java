package dev.winnow.trino.iceberg;

import static io.trino.spi.type.BigintType.BIGINT;

import dev.winnow.spi.data.RowRanges;
import dev.winnow.trino.scan.MatchFetcher;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Joins fetched rows with Trino's reading of the same split, by their positions in the file. */
final class LiveRows {
    private LiveRows() {}

    /**
     * The matches that the reader gives too, with its columns after their own.
     *
     * @param live gives rows in order, and their positions as its last column
     */
    static List<Page> join(MatchFetcher.Matches matches, ConnectorPageSource live) {
        RowRanges rows = matches.rows();
        long[] wanted = IntStream.range(0, rows.size())
                .boxed()
                .flatMapToLong(range -> LongStream.range(rows.start(range), rows.end(range)))
                .toArray();
        List<Page> pages = new ArrayList<>();
        int[] ours = new int[wanted.length];
        int[] theirs = new int[wanted.length];
        int next = 0;
        while (next < wanted.length && !live.isFinished()) {
            SourcePage page = live.getNextSourcePage();
            if (page == null) {
                continue;
            }
            Block positions = page.getBlock(page.getChannelCount() - 1);
            int count = 0;
            for (int row = 0; row < page.getPositionCount() && next < wanted.length; row++) {
                long position = BIGINT.getLong(positions, row);
                // The matches that the reader has passed over are deleted.
                while (next < wanted.length && wanted[next] < position) {
                    next++;
                }
                if (next < wanted.length && wanted[next] == position) {
                    ours[count] = next++;
                    theirs[count++] = row;
                }
            }
            if (count > 0) {
                Page both = matches.values().copyPositions(ours, 0, count);
                for (int channel = 0; channel < page.getChannelCount(); channel++) {
                    both = both.appendColumn(page.getBlock(channel).copyPositions(theirs, 0, count));
                }
                pages.add(both);
            }
        }
        return pages;
    }
}
