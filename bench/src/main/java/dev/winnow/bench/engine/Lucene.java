package dev.winnow.bench.engine;

import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;

/** Lucene's smallest index of a column's words: no positions, frequencies, norms or stored text. */
public final class Lucene {
    private static final int BATCH_ROWS = 10_000;
    private static final int BUFFER_MEGABYTES = 512;

    private Lucene() {}

    /** Indexes on all cores, and returns the number of rows. Winnow's reader supplies them. */
    public static long build(Path table, String column, Path index) throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                cores,
                cores,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(cores),
                new ThreadPoolExecutor.CallerRunsPolicy());
        try (Directory directory = FSDirectory.open(index);
                IndexWriter writer = writer(directory);
                Rows rows = Table.open(table.toString(), TableOptions.defaults().withoutIndex())
                        .snapshot()
                        .plan("TRUE")
                        .rows(List.of(column))) {
            for (Iterator<Row> left = rows.iterator(); left.hasNext(); ) {
                List<String> batch = new ArrayList<>(BATCH_ROWS);
                while (batch.size() < BATCH_ROWS && left.hasNext()) {
                    batch.add(String.valueOf(left.next().get(0)));
                }
                pool.execute(() -> add(batch, writer));
            }
            pool.shutdown();
            pool.awaitTermination(1, TimeUnit.HOURS);
            return writer.getDocStats().numDocs;
        }
    }

    /** Merges the index into one segment, which is its smallest form. */
    public static void compact(Path index) throws IOException {
        try (Directory directory = FSDirectory.open(index);
                IndexWriter writer = writer(directory)) {
            writer.forceMerge(1);
        }
    }

    private static IndexWriter writer(Directory directory) throws IOException {
        return new IndexWriter(
                directory,
                new IndexWriterConfig(new StandardAnalyzer())
                        .setRAMBufferSizeMB(BUFFER_MEGABYTES)
                        .setUseCompoundFile(false));
    }

    private static void add(List<String> texts, IndexWriter writer) {
        FieldType type = new FieldType();
        type.setIndexOptions(IndexOptions.DOCS);
        type.setOmitNorms(true);
        Field field = new Field("text", "", type);
        List<Field> document = List.of(field);
        try {
            for (String text : texts) {
                field.setStringValue(text);
                writer.addDocument(document);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
