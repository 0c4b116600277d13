package dev.winnow.orc;

import dev.winnow.data.Bounds;
import dev.winnow.format.ColumnReader;
import dev.winnow.format.DataFile;
import dev.winnow.format.Details;
import dev.winnow.format.Embedding;
import dev.winnow.format.NativeFilters;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.orc.OrcProto;
import org.jspecify.annotations.Nullable;

/** An ORC file. Groups are its stripes, and pages the strides of its row index. */
public final class OrcDataFile implements DataFile {
    private static final int CACHED_STRIPES = 16;

    private final Tail tail;
    private final OrcSchema schema;
    private final Statistics statistics;
    private final OrcFilters filters;

    /** Stripe {@code i} lives in slot {@code i % length}. The readers of a row's columns share it. */
    private final AtomicReferenceArray<@Nullable Stripe> stripes;

    /** By ordinal. Their masked values and statistics would pass for the real ones. */
    private final BitSet encryptedLeaves = new BitSet();

    private OrcDataFile(Tail tail) throws IOException {
        this.tail = tail;
        schema = new OrcSchema(tail.types());
        statistics = new Statistics(tail, schema);
        filters = new OrcFilters(this, tail, schema);
        stripes = new AtomicReferenceArray<>(Math.min(CACHED_STRIPES, tail.stripeCount()));
        findEncrypted(schema.root());
    }

    private void findEncrypted(Field field) {
        if (tail.isEncrypted(field.ordinal())) {
            field.leaves().forEach(leaf -> encryptedLeaves.set(leaf.ordinal()));
        } else {
            field.children().forEach(this::findEncrypted);
        }
    }

    boolean isEncrypted(Field leaf) {
        return encryptedLeaves.get(leaf.ordinal());
    }

    private void requireReadable(Field column) throws IOException {
        if (!encryptedLeaves.isEmpty() && column.leaves().stream().anyMatch(this::isEncrypted)) {
            throw DataFile.encrypted(List.of(column.name()));
        }
    }

    public static DataFile open(Source source) throws IOException {
        return new OrcDataFile(Tail.read(source));
    }

    @Override
    public Field schema() {
        return schema.root();
    }

    @Override
    public long[] groupStarts() {
        return tail.stripeStarts();
    }

    @Override
    public long[] groupOffsets() {
        long[] offsets = new long[tail.stripeCount()];
        Arrays.setAll(offsets, stripe -> tail.stripe(stripe).getOffset());
        return offsets;
    }

    @Override
    public Bounds bounds(int group, Field leaf) {
        return isEncrypted(leaf) ? Bounds.UNKNOWN : statistics.ofStripe(group, leaf);
    }

    @Override
    public List<Page> pages(Source source, int group, Field leaf) {
        List<Page> pages = new ArrayList<>();
        for (int stride = 0; stride < tail.strideCount(group); stride++) {
            pages.add(page(group, stride, leaf, Bounds.UNKNOWN));
        }
        return pages;
    }

    @Override
    public List<Page> pagesWithBounds(Source source, int group, Field leaf) throws IOException {
        if (isEncrypted(leaf)) {
            return List.of();
        }
        Stripe stripe = stripe(source, group);
        List<Page> pages = new ArrayList<>();
        boolean anyKnown = false;
        for (OrcProto.RowIndexEntry entry : stripe.indexEntries(source, leaf.ordinal())) {
            int stride = pages.size();
            Bounds bounds = statistics.ofStride(
                    entry.getStatistics(), leaf, tail.strideRows(group, stride), stripe.writerZone());
            anyKnown |=
                    bounds.min() != null || bounds.max() != null || !bounds.mayHaveNulls() || !bounds.mayHaveValues();
            pages.add(page(group, stride, leaf, bounds));
        }
        return anyKnown ? pages : List.of();
    }

    /** Compressed chunks straddle strides, so a stride's size is its share of the column's. */
    private Page page(int group, int stride, Field leaf, Bounds bounds) {
        long start = tail.stripeStart(group) + stride * tail.strideLength(group);
        long rows = tail.strideRows(group, stride);
        double share = (double) rows / tail.stripe(group).getNumberOfRows();
        return new Page(start, start + rows, (long) (share * statistics.storedBytes(group, leaf)), bounds);
    }

    @Override
    public ColumnReader read(Source source, int group, Field column, RowRanges rows) throws IOException {
        requireReadable(column);
        return new StripeReader(source, tail, schema, stripe(source, group), column, rows);
    }

    @Override
    public List<Range> metadataRanges(int group) {
        List<Range> ranges = new ArrayList<>(stripeMetadata(group));
        ranges.add(tail.range());
        return ranges;
    }

    /** The stripe's footer, and its row indexes, among which the Bloom filters lie. */
    private List<Range> stripeMetadata(int group) {
        OrcProto.StripeInformation stripe = tail.stripe(group);
        Range footer = new Range(
                stripe.getOffset() + stripe.getIndexLength() + stripe.getDataLength(), stripe.getFooterLength());
        return stripe.getIndexLength() > LARGEST_INDEX_RANGE
                ? List.of(footer)
                : List.of(footer, new Range(stripe.getOffset(), stripe.getIndexLength()));
    }

    @Override
    public List<Range> dataRanges(Source source, int group, List<Field> columns, RowRanges rows) throws IOException {
        Stripe stripe = stripe(source, group);
        List<Range> indexes = new ArrayList<>();
        columns.forEach(column -> addUnreadIndexes(stripe, column, indexes));
        source.expect(indexes);
        List<Range> ranges = new ArrayList<>();
        for (Field column : columns) {
            try (StripeReader reader = new StripeReader(source, tail, schema, stripe, column, rows)) {
                ranges.addAll(reader.ranges());
            }
        }
        return ranges;
    }

    private static void addUnreadIndexes(Stripe stripe, Field field, List<Range> into) {
        into.addAll(stripe.unreadIndex(field.ordinal()));
        field.children().forEach(child -> addUnreadIndexes(stripe, child, into));
    }

    @Override
    public NativeFilters filters() {
        return filters;
    }

    @Override
    public Details details() {
        return new OrcDetails(this, tail, schema, statistics, filters);
    }

    @Override
    public void copyWithFilters(Source source, Embedding embedding, OutputStream out) throws IOException {
        for (Field column : schema.root().children()) {
            requireReadable(column);
        }
        new OrcFilterEmbedder(this, tail, source, embedding).write(out);
    }

    Stripe stripe(Source source, int group) throws IOException {
        int slot = group % stripes.length();
        Stripe stripe = stripes.get(slot);
        if (stripe == null || stripe.number() != group) {
            source.expect(stripeMetadata(group));
            stripe = new Stripe(source, tail, group);
            stripes.set(slot, stripe);
        }
        return stripe;
    }

    /** Counts the statistics and the cache as if they were loaded, since a weight is asked for only once. */
    @Override
    public long weight() {
        long mostStrides = 0;
        for (int group = 0; group < tail.stripeCount(); group++) {
            mostStrides = Math.max(mostStrides, tail.strideCount(group));
        }
        long perColumn = 400 + 300L * tail.stripeCount() + stripes.length() * (400 + 80 * mostStrides);
        return 1000 + 100L * tail.stripeCount() + tail.types().size() * perColumn;
    }
}
