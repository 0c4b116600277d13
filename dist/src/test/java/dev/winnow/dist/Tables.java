package dev.winnow.dist;

import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes tables with the formats' own libraries. Each file has one column, {@code id}, which counts from 0. */
final class Tables {
    private static final int ROWS = 1000;

    private Tables() {}

    /** A file for each codec. */
    static void orc(Path table) throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<id:bigint>");
        VectorizedRowBatch batch = schema.createRowBatch();
        for (; batch.size < ROWS; batch.size++) {
            ((LongColumnVector) batch.cols[0]).vector[batch.size] = batch.size;
        }
        for (CompressionKind codec : CompressionKind.values()) {
            try (Writer writer = OrcFile.createWriter(
                    new org.apache.hadoop.fs.Path(table.resolve(codec + ".orc").toUri()),
                    OrcFile.writerOptions(new Configuration()).setSchema(schema).compress(codec))) {
                writer.addRowBatch(batch);
            }
        }
    }

    static Path parquet(Path table) throws IOException {
        Path file = Files.createDirectories(table).resolve("part.parquet");
        MessageType schema = MessageTypeParser.parseMessageType("message row { optional int64 id = 1; }");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .build()) {
            for (long id = 0; id < ROWS; id++) {
                writer.write(new SimpleGroup(schema).append("id", id));
            }
        }
        return file;
    }

    static void iceberg(Path table) throws IOException {
        Path file = parquet(table.resolve("data"));
        new HadoopTables(new Configuration())
                .create(new Schema(Types.NestedField.optional(1, "id", Types.LongType.get())), table.toString())
                .newAppend()
                .appendFile(DataFiles.builder(PartitionSpec.unpartitioned())
                        .withPath(file.toString())
                        .withFileSizeInBytes(Files.size(file))
                        .withRecordCount(ROWS)
                        .build())
                .commit();
    }

    /** Its log has a checkpoint, which Kernel reads with classes of Hadoop's. */
    static void delta(Path table) throws IOException {
        long size = Files.size(parquet(table));
        Path log = Files.createDirectories(table.resolve("_delta_log"));
        Path commit = Files.writeString(
                log.resolve("00000000000000000000.json"), """
                {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}
                {"metaData": {"id": "t", "format": {"provider": "parquet", "options": {}}, "configuration": {}, \
                "partitionColumns": [], "schemaString": "{'type': 'struct', 'fields': [\
                {'name': 'id', 'type': 'long', 'nullable': true, 'metadata': {}}]}"}}
                {"add": {"path": "part.parquet", "partitionValues": {}, "size": %d, "modificationTime": 1, "dataChange": true}}
                """.formatted(size).replace("'", "\\\""));
        Configuration settings = new Configuration();
        settings.set("parquet.compression", "SNAPPY");
        Engine engine = DefaultEngine.create(settings);
        io.delta.kernel.Table.forPath(engine, table.toString()).checkpoint(engine, 0);
        // From here on only the checkpoint names the data file.
        Files.write(commit, Files.readAllLines(commit).subList(0, 2));
    }
}
