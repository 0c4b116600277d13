package dev.winnow.orc;

import com.google.protobuf.ByteString;
import dev.winnow.format.Embedding;
import dev.winnow.spi.data.CopiedTimestamps;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.writer.WriterEncryptionVariant;

/** Writes an ORC file again through orc-core, with the same codec, calendar and metadata, and Bloom filters. */
final class OrcFilterEmbedder {
    private static final int DEFAULT_STRIDE = 10_000;
    private static final int SHORTEST_STRIDE = 1_000;
    private static final int LONGEST_STRIDE = 1_000_000;

    /** In fewer words, the two halves of a hash give too few patterns to reach the estimated rate. */
    private static final int FEWEST_WORDS = 8;

    private static final double BITS_PER_KEY_AND_LOG = 1 / (Math.log(2) * Math.log(2));
    private static final Path ANY_NAME = new Path("/data.orc");

    private final OrcDataFile file;
    private final Tail tail;
    private final Source source;
    private final Embedding embedding;
    private final BitSet filtered = new BitSet();

    OrcFilterEmbedder(OrcDataFile file, Tail tail, Source source, Embedding embedding) throws IOException {
        this.file = file;
        this.tail = tail;
        this.source = source;
        this.embedding = embedding;
        for (Field leaf : file.schema().leaves()) {
            boolean had = tail.stripeCount() > 0 && OrcFilters.extent(file.stripe(source, 0), leaf.ordinal()) != null;
            if (had || embedding.leaves().contains(leaf)) {
                filtered.set(leaf.ordinal());
            }
        }
    }

    void write(OutputStream out) throws IOException {
        Configuration configuration = new Configuration(false);
        boolean proleptic = !tail.hasHybridCalendar();
        OrcConf.PROLEPTIC_GREGORIAN_DEFAULT.setBoolean(configuration, proleptic);
        // Reading and writing in UTC keeps each wall-clock time, whatever the zones of the writer and of this process.
        OrcFile.ReaderOptions reading = OrcFile.readerOptions(configuration)
                .filesystem(new SourceFileSystem(source))
                .maxLength(source.size())
                .useUTCTimestamp(true)
                .convertToProlepticGregorian(proleptic);
        try (Reader reader = OrcFile.createReader(ANY_NAME, reading);
                RecordReader rows = reader.rows(byPosition(reader))) {
            int stride = reader.getRowIndexStride();
            stride = stride < SHORTEST_STRIDE || stride > LONGEST_STRIDE ? DEFAULT_STRIDE : stride;
            OrcFile.WriterOptions writing = OrcFile.writerOptions(configuration)
                    .fileSystem(reading.getFilesystem())
                    .setSchema(reader.getSchema())
                    .compress(reader.getCompressionKind())
                    .blockPadding(false)
                    .useUTCTimestamp(true)
                    .setProlepticGregorian(proleptic)
                    .rowIndexStride(stride)
                    .bloomFilterColumns(filteredNames())
                    .bloomFilterFpp(foldableFpp(stride));
            writing.physicalWriter(new FoldingWriter(out, writing));
            try (Writer writer = OrcFile.createWriter(ANY_NAME, writing)) {
                for (String key : reader.getMetadataKeys()) {
                    writer.addUserMetadata(key, reader.getMetadataValue(key));
                }
                VectorizedRowBatch batch = reader.getSchema().createRowBatch();
                while (rows.nextBatch(batch)) {
                    int size = batch.size;
                    correctTimestamps(tail.isFromPrestoOrTrino(), size, batch.cols);
                    writer.addRowBatch(batch);
                    embedding.progress().accept(size);
                }
            }
        }
    }

    /** By name, orc-core would give two columns of one name the same values. */
    private static Reader.Options byPosition(Reader reader) {
        return reader.options().forcePositionalEvolution(true).positionalEvolutionLevel(Integer.MAX_VALUE);
    }

    /** orc-core takes names and has no quotes for them. Whatever this selects in excess is dropped when it is written. */
    private String filteredNames() {
        List<String> all =
                file.schema().children().stream().map(Field::storedName).toList();
        List<String> names = new ArrayList<>();
        for (Field column : file.schema().children()) {
            if (column.leaves().stream().anyMatch(leaf -> filtered.get(leaf.ordinal()))) {
                if (!column.name().matches("[A-Za-z]\\w*")
                        || all.stream().filter(column.name()::equalsIgnoreCase).count() > 1) {
                    return "*";
                }
                names.add(column.name());
            }
        }
        return String.join(",", names);
    }

    /** A rate a little below the wanted one, at which orc-core chooses a number of words that has many divisors. */
    private double foldableFpp(int stride) {
        long needed = 1 + (long) (-stride * Math.log(embedding.fpp()) * BITS_PER_KEY_AND_LOG / Long.SIZE);
        long step = needed < 48 ? 1 : Long.highestOneBit(needed / 48) * 12;
        long words = (needed / step + 1) * step;
        return Math.exp(-(words - 0.5) * Long.SIZE / BITS_PER_KEY_AND_LOG / stride);
    }

    /** orc-core sizes each filter for a stride of distinct values. This shrinks it to the values that it holds. */
    private final class FoldingWriter extends PhysicalFsWriter {
        FoldingWriter(OutputStream out, OrcFile.WriterOptions options) throws IOException {
            super(new FSDataOutputStream(out, null), options, new WriterEncryptionVariant[0]);
        }

        @Override
        public void writeBloomFilter(StreamName name, OrcProto.BloomFilterIndex.Builder filters) throws IOException {
            if (!filtered.get(name.getColumn()) || name.getKind() != OrcProto.Stream.Kind.BLOOM_FILTER_UTF8) {
                return;
            }
            for (int stride = 0; stride < filters.getBloomFilterCount(); stride++) {
                OrcProto.BloomFilter full = filters.getBloomFilter(stride);
                long[] words = smallest(StrideFilter.of(full)).words();
                ByteBuffer bits = ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
                bits.asLongBuffer().put(words);
                filters.setBloomFilter(stride, full.toBuilder().setUtf8Bitset(ByteString.copyFrom(bits)));
            }
            super.writeBloomFilter(name, filters);
        }

        private StrideFilter smallest(StrideFilter full) {
            int length = full.words().length;
            for (int words = FEWEST_WORDS; words < length; words++) {
                StrideFilter folded = length % words == 0 ? full.fold(words) : null;
                if (folded != null && folded.estimatedFpp() <= embedding.fpp()) {
                    return folded;
                }
            }
            return full;
        }
    }

    private static void correctTimestamps(boolean fromTrino, int size, ColumnVector... vectors) {
        for (ColumnVector vector : vectors) {
            if (vector instanceof TimestampColumnVector times) {
                for (int i = 0; i < (times.isRepeating ? 1 : size); i++) {
                    if (times.noNulls || !times.isNull[i]) {
                        times.time[i] = CopiedTimestamps.millis(times.time[i], times.nanos[i], fromTrino);
                    }
                }
            } else if (vector instanceof StructColumnVector struct) {
                correctTimestamps(fromTrino, size, struct.fields);
            } else if (vector instanceof ListColumnVector list) {
                correctTimestamps(fromTrino, list.childCount, list.child);
            } else if (vector instanceof MapColumnVector map) {
                correctTimestamps(fromTrino, map.childCount, map.keys, map.values);
            }
        }
    }
}
