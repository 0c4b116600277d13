package dev.winnow.parquet;

import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Paced;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.UnreachableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pages of a file's column chunks, once for each. It is thread-safe.
 *
 * <p>An offset index is only a writer's claim, and no single page can confirm it: a page's first row depends on all
 * the pages before it. So the pages are walked, and until then the claim only says which bytes to fetch ahead. A build
 * does that for the whole file and records the outcome in a page map.
 */
final class PageDirectory {
    /** Starts a map whose writer checked the offset indexes. Format 1's maps start with a chunk number, never negative. */
    private static final byte CHECKED = (byte) 0x81;

    private final AtomicReferenceArray<@Nullable Found> found;

    /** The chunks whose offset indexes a build found to agree with their pages. Replaced, and never changed. */
    private volatile BitSet vouchedFor = new BitSet();

    private enum Verdict {
        AGREES,
        WRONG_OR_ABSENT,
        NOT_COMPARED
    }

    /** Where a chunk's pages really lie, and what that says of its offset index. */
    private record Found(PageLocations pages, Verdict offsetIndex) {}

    PageDirectory(int chunks) {
        found = new AtomicReferenceArray<>(chunks);
    }

    /** For reading from the chunk's start. A repeated column's first rows may be unknown. */
    PageLocations locations(Source source, Chunk chunk) throws IOException {
        return find(source, chunk).pages;
    }

    PageLocations locationsWithRows(Source source, Chunk chunk) throws IOException {
        Found known = find(source, chunk);
        return (known.pages.firstRows() == null ? countRows(source, chunk, known.pages) : known).pages;
    }

    /** Whether the offset index lists just the chunk's pages with their true first rows, and no page splits a row. */
    boolean offsetIndexAgrees(Source source, Chunk chunk) throws IOException {
        if (!chunk.hasOffsetIndex() || chunk.isEncrypted()) {
            return false;
        }
        if (vouchedFor.get(chunk.number())) {
            return true;
        }
        Found known = find(source, chunk);
        if (known.offsetIndex == Verdict.NOT_COMPARED) {
            known = countRows(source, chunk, known.pages);
        }
        return known.offsetIndex == Verdict.AGREES;
    }

    private Found find(Source source, Chunk chunk) throws IOException {
        Found known = found.get(chunk.number());
        if (known != null) {
            return known;
        }
        chunk.requireReadable();
        PageLocations claimed = PageLocations.claimedBy(source, chunk);
        if (claimed != null && vouchedFor.get(chunk.number())) {
            known = new Found(claimed, Verdict.AGREES);
        } else {
            source.prefetch(() -> ChunkRanges.headers(chunk, claimed));
            PageLocations walked = PageLocations.walk(source, chunk);
            known = new Found(walked, walked.firstRows() == null ? Verdict.NOT_COMPARED : compare(claimed, walked));
        }
        found.compareAndSet(chunk.number(), null, known);
        return known;
    }

    /** Counts by the repetition levels, since the writers that miscount rows do so in their page headers too. */
    private Found countRows(Source source, Chunk chunk, PageLocations walked) throws IOException {
        source.expect(List.of(chunk.range()));
        ChunkPages pages = new ChunkPages(source, chunk, walked);
        long[] firstRows = new long[walked.count()];
        boolean splitsRows = false;
        long rows = 0;
        for (int page = 0; page < walked.count(); page++) {
            int[] repetitions = pages.repetitions(page);
            splitsRows |= repetitions.length > 0 && repetitions[0] != 0;
            firstRows[page] = rows;
            rows += DataPage.occurrences(repetitions, 0, repetitions.length, 0);
        }
        PageLocations counted = new PageLocations(walked.offsets(), walked.sizes(), firstRows);
        Found known = new Found(
                counted,
                splitsRows ? Verdict.WRONG_OR_ABSENT : compare(PageLocations.claimedBy(source, chunk), counted));
        found.set(chunk.number(), known);
        return known;
    }

    private static Verdict compare(@Nullable PageLocations claimed, PageLocations real) {
        return claimed != null && claimed.isSameAs(real) ? Verdict.AGREES : Verdict.WRONG_OR_ABSENT;
    }

    /** The bytes that finding and reading these rows will take. The row numbers count from the file's start. */
    List<Range> ranges(Source source, List<Chunk> chunks, RowRanges rows, Supplier<GroupPoints> points)
            throws IOException {
        source.expect(chunks.stream()
                .filter(chunk -> found.get(chunk.number()) == null)
                .map(Chunk::offsetIndex)
                .toList());
        List<Range> ranges = new ArrayList<>();
        for (Chunk chunk : chunks) {
            if (found.get(chunk.number()) != null || vouchedFor.get(chunk.number())) {
                ranges.addAll(
                        ChunkRanges.pages(new ChunkPoints(source, chunk, locations(source, chunk), points), rows));
            } else {
                // If the claim holds, the headers that confirm it arrive together with the pages that it names.
                PageLocations claimed = PageLocations.claimedBy(source, chunk);
                if (claimed == null || (claimed.count() > 1 && !chunk.hasOneValuePerRow())) {
                    ranges.add(chunk.range());
                } else {
                    List<Range> wanted =
                            ChunkRanges.pages(new ChunkPoints(source, chunk, claimed, () -> GroupPoints.NONE), rows);
                    ranges.addAll(wanted);
                    ranges.addAll(ChunkRanges.otherHeaders(claimed, wanted));
                }
            }
        }
        return ranges;
    }

    /**
     * The page map: {@link #CHECKED}, and then for each chunk whose offset index is not vouched for, its number (an
     * int) and its {@link PageLocations}. A chunk that could not be walked is listed with no pages.
     */
    byte[] write(Source source, List<Chunk> chunks) throws IOException {
        Paced.Use<Chunk, PageLocations> check = chunk -> toRecord(source, chunk);
        source.prefetch(() -> headers(source, chunks));
        // Only a chunk with lists has to be decoded, which is worth a core.
        List<PageLocations> outcomes = chunks.stream().allMatch(Chunk::hasOneValuePerRow)
                ? source.overlap(chunks, check)
                : source.map(chunks, check);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeByte(CHECKED);
        for (int i = 0; i < chunks.size(); i++) {
            if (outcomes.get(i).count() == 0 || !offsetIndexAgrees(source, chunks.get(i))) {
                out.writeInt(chunks.get(i).number());
                outcomes.get(i).write(out);
            }
        }
        return bytes.toByteArray();
    }

    /** The headers of all chunks are announced together, so that those of small neighbours share requests. */
    private static List<Range> headers(Source source, List<Chunk> chunks) throws IOException {
        source.expect(chunks.stream().map(Chunk::offsetIndex).toList());
        List<Range> headers = new ArrayList<>();
        for (Chunk chunk : chunks) {
            headers.addAll(ChunkRanges.headers(chunk, PageLocations.claimedBy(source, chunk)));
        }
        return headers;
    }

    /** No pages if the chunk cannot be walked. */
    PageLocations toRecord(Source source, Chunk chunk) throws IOException {
        try {
            return locationsWithRows(source, chunk);
        } catch (UnreachableException e) {
            throw e;
        } catch (IOException | RuntimeException unreadable) {
            // The file's other columns can still be indexed. A query that needs this one meets the fault itself.
            return PageLocations.NONE;
        }
    }

    void read(byte[] pageMap) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(pageMap));
        BitSet agreeing = new BitSet();
        if (pageMap.length > 0 && pageMap[0] < 0) {
            if (in.readByte() != CHECKED) {
                // A later kind of map. The pages can be found without it.
                return;
            }
            agreeing.set(0, found.length());
        }
        while (in.available() > 0) {
            int chunk = in.readInt();
            PageLocations pages = PageLocations.read(in);
            agreeing.clear(chunk);
            if (pages.count() > 0) {
                found.set(chunk, new Found(pages, Verdict.WRONG_OR_ABSENT));
            }
        }
        vouchedFor = agreeing;
    }
}
