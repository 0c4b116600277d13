package dev.winnow.orc;

import dev.winnow.Inspection;
import dev.winnow.format.Details;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.List;
import org.apache.orc.OrcProto;

/** Describes an ORC file. */
record OrcDetails(OrcDataFile file, Tail tail, OrcSchema schema, Statistics statistics, OrcFilters filters)
        implements Details {
    private static final List<String> WRITERS =
            List.of("ORC Java", "ORC C++", "Presto", "Scritchley Go", "Trino", "cuDF");

    @Override
    public String format() {
        return "ORC";
    }

    @Override
    public String writer() {
        int id = tail.writerId();
        String name = id >= 0 && id < WRITERS.size() ? WRITERS.get(id) : "writer " + Integer.toUnsignedString(id);
        return (name + " " + tail.softwareVersion()).strip() + " (writer version " + tail.writerVersion() + ")";
    }

    @Override
    public Chunk chunk(Source source, int group, Field leaf) throws IOException {
        Stripe stripe = file.stripe(source, group);
        OrcProto.ColumnStatistics recorded = statistics.recorded(group, leaf);
        long rows = tail.stripe(group).getNumberOfRows();
        long values = recorded.getNumberOfValues();
        boolean counted = recorded.hasNumberOfValues()
                && !schema.isRepeated(leaf.ordinal())
                && (values > 0 || recorded.getHasNull());
        return new Chunk(
                statistics.storedBytes(group, leaf),
                hasBounds(recorded),
                counted ? rows - values : null,
                stripe.indexEntries(source, leaf.ordinal()).size(),
                false,
                OrcFilters.extent(stripe, leaf.ordinal()) == null ? null : filter(source, stripe, leaf));
    }

    private static boolean hasBounds(OrcProto.ColumnStatistics recorded) {
        return recorded.getIntStatistics().hasMinimum()
                || recorded.getDoubleStatistics().hasMinimum()
                || recorded.getDecimalStatistics().hasMinimum()
                || recorded.getDateStatistics().hasMinimum()
                || recorded.getStringStatistics().hasMinimum()
                || recorded.getStringStatistics().hasLowerBound()
                || recorded.getTimestampStatistics().hasMinimum()
                || recorded.getTimestampStatistics().hasMinimumUtc();
    }

    private Inspection.Filter filter(Source source, Stripe stripe, Field leaf) throws IOException {
        List<StrideFilter> strides = filters.read(source, stripe, leaf);
        if (strides.isEmpty()) {
            return Inspection.Filter.DAMAGED;
        }
        String obstacle = filters.obstacle(stripe, leaf);
        if (obstacle == null && filters.intact(source, stripe, leaf).isEmpty()) {
            obstacle = "its bits do not match the column's values";
        }
        long words = 0;
        double usedWords = 0;
        double fpp = 0;
        for (StrideFilter stride : strides) {
            words += stride.words().length;
            usedWords += stride.fill() * stride.words().length;
            fpp += stride.estimatedFpp() / strides.size();
        }
        return new Inspection.Filter(strides.size(), words * Long.BYTES, usedWords / words, fpp, obstacle);
    }
}
