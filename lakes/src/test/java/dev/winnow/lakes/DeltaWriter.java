package dev.winnow.lakes;

import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.hadoop.HadoopTables;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Writes a log as the protocol spells it. Those that Spark writes are in the Spark module. */
final class DeltaWriter {
    static final String METADATA = """
            {"metaData": {"id": "t", "format": {"provider": "parquet", "options": {}}, "partitionColumns": ["part"], \
            "configuration": {}, "schemaString": "{'type': 'struct', 'fields': [\
            {'name': 'id', 'type': 'integer', 'nullable': true, 'metadata': {}}, \
            {'name': 'NAME', 'type': 'string', 'nullable': true, 'metadata': {}}, \
            {'name': 'part', 'type': 'date', 'nullable': true, 'metadata': {}}]}"}}
            """;
    static final String PLAIN = "{\"protocol\": {\"minReaderVersion\": 1, \"minWriterVersion\": 2}}\n";
    static final String WITH_VECTORS = """
            {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": ["deletionVectors"], \
            "writerFeatures": ["deletionVectors"]}}
            """;

    /** What has been written, by its path in the table. */
    final Map<String, byte[]> files = new HashMap<>();

    private final Path scratch;

    DeltaWriter(Path scratch) {
        this.scratch = scratch;
    }

    /** Makes a data file, and returns the action that adds it. */
    String add(String name, int from, int to) throws IOException {
        IcebergWriter parquet = new IcebergWriter(new HadoopTables(new Configuration())
                .create(
                        IcebergWriter.EVENTS,
                        PartitionSpec.unpartitioned(),
                        Files.createTempDirectory(scratch, "scratch").toString()));
        byte[] bytes =
                Files.readAllBytes(Path.of(parquet.append(from, to).get(0).location()));
        files.put(name, bytes);
        return """
                {"add": {"path": "%s", "partitionValues": {"part": "2026-03-01"}, "size": %d, "modificationTime": 1, \
                "dataChange": true, "stats": "{'minValues': {'id': %d}, 'maxValues': {'id': %d}}"}}
                """.formatted(name.replace(" ", "%20"), bytes.length, from, to - 1);
    }

    /** The same action with a deletion vector, which is in the log or in a file. */
    String deleting(String add, boolean inline, long... rows) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(Integer.reverseBytes(1681511377));
        Roaring64NavigableMap.bitmapOf(rows).serializePortable(out);
        byte[] bitmap = bytes.toByteArray();
        String place;
        if (inline) {
            place = "\"storageType\": \"i\", \"pathOrInlineDv\": \"" + Base85Codec.encodeBytes(bitmap) + "\"";
        } else {
            UUID id = UUID.randomUUID();
            CRC32 crc = new CRC32();
            crc.update(bitmap);
            files.put(
                    "deletion_vector_" + id + ".bin",
                    ByteBuffer.allocate(bitmap.length + 9)
                            .put((byte) 1)
                            .putInt(bitmap.length)
                            .put(bitmap)
                            .putInt((int) crc.getValue())
                            .array());
            place = "\"storageType\": \"u\", \"offset\": 1, \"pathOrInlineDv\": \"" + Base85Codec.encodeUUID(id) + "\"";
        }
        return add.replace(
                "\"dataChange\"",
                "\"deletionVector\": {%s, \"sizeInBytes\": %d, \"cardinality\": %d}, \"dataChange\""
                        .formatted(place, bitmap.length, rows.length));
    }

    void commit(int version, String actions) {
        files.put(
                "_delta_log/%020d.json".formatted(version),
                actions.replace("'", "\\\"").getBytes(StandardCharsets.UTF_8));
    }

    /** Moves what has been written into a folder. */
    Path moveTo(Path table) throws IOException {
        Files.createDirectories(table.resolve("_delta_log"));
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Files.write(table.resolve(file.getKey()), file.getValue());
        }
        files.clear();
        return table;
    }
}
