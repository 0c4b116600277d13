package dev.winnow.spark.scan;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;

/** An Iceberg or Delta table that Spark changes at random. Its second column is a key that follows no order. */
final class RandomHistory {
    static final int DELTA = 0;

    private final SparkSession spark;
    private final int version;
    private final Random random;
    private final boolean iceberg;
    private final String name;
    private final List<String> statements = new ArrayList<>();
    private final Deque<Runnable> pending = new ArrayDeque<>();
    private String key = "k";
    private boolean hasNewK;
    private boolean wide;
    private boolean bucketed;
    private int rows;

    /** The version is that of Iceberg's format, or {@link #DELTA}. */
    RandomHistory(SparkSession spark, Random random, int version, String fileFormat, Path folder) {
        this.spark = spark;
        this.random = random;
        this.version = version;
        iceberg = version != DELTA;
        name = iceberg ? "ice." + folder.getFileName() : "delta.`" + folder + "`";
        String mode = version == 1 ? "copy-on-write" : pick("merge-on-read", "merge-on-read", "copy-on-write");
        String properties = iceberg
                ? "'format-version' = %s, 'write.format.default' = '%s', 'write.delete.mode' = '%3$s', 'write.update.mode' = '%3$s', 'write.merge.mode' = '%3$s'"
                        .formatted(version, fileFormat, mode)
                : "'delta.columnMapping.mode' = '%s', 'delta.enableDeletionVectors' = %s, 'delta.enableTypeWidening' = true, 'delta.checkpointInterval' = 4, 'delta.checkpointPolicy' = '%s'"
                        .formatted(pick("name", "id"), mode.equals("merge-on-read"), pick("classic", "v2"));
        run("CREATE TABLE %s (id INT, k STRING, day DATE, part STRING, price DECIMAL(9, 2)) USING "
                + (iceberg ? "iceberg" : "delta") + " PARTITIONED BY (part) TBLPROPERTIES (" + properties + ")");
        append();
    }

    String name() {
        return name;
    }

    String key() {
        return key;
    }

    List<String> someKeys() {
        return random.ints(20, 0, rows)
                .mapToObj(id -> DigestUtils.md5Hex(Integer.toString(id)))
                .toList();
    }

    /** The snapshots that are kept. */
    List<String> versions() {
        return spark
                .sql(
                        iceberg
                                ? "SELECT snapshot_id FROM " + name + ".snapshots ORDER BY committed_at"
                                : "DESCRIBE HISTORY " + name)
                .collectAsList()
                .stream()
                .map(row -> String.valueOf((Object) row.get(0)))
                .toList();
    }

    /** Enough for each kind of change in Iceberg. Delta's take several times as long, so a history has half of them. */
    int usualSteps() {
        return !iceberg ? 4 : version == 1 ? 8 : 9;
    }

    /** Every kind of change comes once before any comes again. */
    void step() {
        if (pending.isEmpty()) {
            List<Runnable> changes = new ArrayList<>(List.of(
                    this::append,
                    this::delete,
                    this::update,
                    this::merge,
                    this::rename,
                    this::reshape,
                    this::compact,
                    this::goBack));
            if (version >= 2) {
                changes.add(this::deleteEqual);
            }
            Collections.shuffle(changes, random);
            pending.addAll(changes);
        }
        pending.pop().run();
    }

    private String newRows(int from, int to) {
        return "SELECT int(id) AS id, md5(string(id)) AS " + key
                + ", date_add('2026-01-01', int(id / 40)) AS day, element_at(array('a b', 'c/%%', NULL), int(id %% 3) + 1) AS part,"
                + " CAST(id / 4 AS DECIMAL(9, 2)) AS price" + (hasNewK ? ", md5(string(id + 1)) AS k" : "")
                + " FROM range(" + from + ", " + to + ", 1, 1)";
    }

    private void append() {
        run("INSERT INTO %s " + newRows(rows, rows + 100));
        rows += 100;
    }

    private void delete() {
        run("DELETE FROM %s WHERE " + key + " IN ('" + String.join("', '", someKeys()) + "')");
    }

    /** Spark writes no equality deletes, so Iceberg's own writer does, in some of the partitions. */
    private void deleteEqual() {
        List<String> keys = someKeys();
        statements.add("-- equality deletes of " + keys);
        try {
            Table table = Spark3Util.loadIcebergTable(spark, name);
            RowDelta commit = table.newRowDelta();
            try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
                // Iceberg lists its manifests in no fixed order.
                Map<String, FileScanTask> partitions = new TreeMap<>();
                tasks.forEach(task -> partitions.put(task.spec().partitionToPath(task.partition()), task));
                for (FileScanTask task : partitions.values()) {
                    if (random.nextInt(3) > 0) {
                        commit.addDeletes(writeDeletes(table, task, keys));
                    }
                }
            }
            commit.commit();
        } catch (IOException | AnalysisException e) {
            throw new IllegalStateException(e);
        }
    }

    private DeleteFile writeDeletes(Table table, FileScanTask partition, List<String> keys) throws IOException {
        Schema schema = table.schema().select(key);
        EqualityDeleteWriter<GenericRecord> writer = Parquet.writeDeletes(table.io()
                        .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet")))
                .withSpec(partition.spec())
                .withPartition(partition.partition())
                .rowSchema(schema)
                .equalityFieldIds(schema.findField(key).fieldId())
                .createWriterFunc(GenericParquetWriter::create)
                .buildEqualityWriter();
        try (writer) {
            keys.forEach(value ->
                    writer.write((GenericRecord) GenericRecord.create(schema).copy(key, value)));
        }
        return writer.toDeleteFile();
    }

    private void update() {
        run("UPDATE %s SET " + key + " = md5(string(id + 7)) WHERE id %% 9 = " + random.nextInt(9));
    }

    private void merge() {
        run("MERGE INTO %s t USING (" + newRows(rows - 20, rows + 20)
                + ") s ON t.id = s.id WHEN MATCHED THEN UPDATE SET price = -s.price WHEN NOT MATCHED THEN INSERT *");
        rows += 20;
    }

    /** Another column takes the key's first name. */
    private void rename() {
        String next = key + "x";
        run("ALTER TABLE %s RENAME COLUMN " + key + " TO " + next);
        if (hasNewK) {
            run("ALTER TABLE %s DROP COLUMN k");
        }
        run("ALTER TABLE %s ADD COLUMN k STRING");
        key = next;
        hasNewK = true;
        append();
    }

    private void reshape() {
        if (!wide) {
            run("ALTER TABLE %s ALTER COLUMN id TYPE BIGINT");
            run("ALTER TABLE %s ALTER COLUMN price TYPE DECIMAL(20, 2)");
            wide = true;
        }
        if (iceberg) {
            run("ALTER TABLE %s " + (bucketed ? "DROP" : "ADD") + " PARTITION FIELD bucket(2, " + key + ")");
            bucketed = !bucketed;
        }
        append();
    }

    private void compact() {
        run(
                iceberg
                        ? "CALL ice.system.rewrite_data_files(table => '%s', options => map('rewrite-all', 'true'))"
                        : "OPTIMIZE %s");
    }

    /** Undoes a delete, and lets old snapshots expire. */
    private void goBack() {
        String before = String.valueOf((Object) spark.sql(
                        iceberg ? "SELECT snapshot_id FROM " + name + ".refs" : "DESCRIBE HISTORY " + name + " LIMIT 1")
                .first()
                .get(0));
        delete();
        run(
                iceberg
                        ? "CALL ice.system.rollback_to_snapshot('%s', " + before + ")"
                        : "RESTORE TABLE %s TO VERSION AS OF " + before);
        if (iceberg) {
            run(
                    "CALL ice.system.expire_snapshots(table => '%s', older_than => TIMESTAMP '2999-01-01 00:00:00', retain_last => 3)");
        }
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void run(String statement) {
        statements.add(statement.formatted(name));
        spark.sql(statement.formatted(name)).collectAsList();
    }

    @Override
    public String toString() {
        return String.join(";\n", statements);
    }
}
