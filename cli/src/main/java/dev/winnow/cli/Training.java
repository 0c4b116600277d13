package dev.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.Table;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.Interruption;
import dev.winnow.cli.demo.SampleTable;
import dev.winnow.cli.output.Messages;
import dev.winnow.cli.output.Output;
import dev.winnow.spi.source.TableFormat;
import dev.winnow.work.BoundedCache;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.OSInfo;

/** Runs the usual commands on small tables, so that the launcher can list the classes for its class-data archive. */
public final class Training {
    /** With pages that are large enough for seek points. */
    private static final SampleTable SAMPLE = new SampleTable(SampleTable.FILES * 20_000);

    private Training() {}

    /** Takes an empty directory for the tables. */
    public static void main(String[] args) throws Exception {
        System.setProperty("winnow.log", Path.of(args[0], "log").toString());
        Path parquet = Path.of(args[0], "parquet");
        List<CompressionCodecName> codecs =
                List.of(CompressionCodecName.SNAPPY, CompressionCodecName.ZSTD, CompressionCodecName.GZIP);
        for (int file = 0; file < codecs.size(); file++) {
            SAMPLE.writeFile(parquet, file, codecs.get(file));
        }
        Path orc = Path.of(args[0], "orc");
        writeOrc(orc.resolve("part-0.orc"));

        exercise(parquet.toString());
        exercise(orc.toString());
        run("find", parquet.toString(), "day = '2024-11-01' AND ts > '2024-11-01 03:00:00' AND amount < 9.5");
        run("--help");
        if (ServiceLoader.load(TableFormat.class).findFirst().isPresent()) {
            exerciseLogs(Path.of(args[0]), parquet);
        }
        loadCore();
        // Queries that are larger than these fill their caches.
        new BoundedCache<String, String>(0, String::length).put("key", "value");
        unpackSnappy(Path.of(args[0], "native"));
        Main.main(new String[] {"--version"});
    }

    private static void exercise(String table) {
        String lookup = "trace_id = '" + SAMPLE.traceId(1) + "'";
        run("find", table, lookup);
        run("index", table, "trace_id", "user_id");
        run("find", table, lookup);
        run("find", table, "user_id = " + SAMPLE.userId(1), "--format", "csv");
        run("find", table, "user_id IN (1, 2) OR trace_id LIKE 'a%'", "--format", "jsonl", "--limit", "5");
        run("find", table, "user_id BETWEEN 1 AND 1000100", "--count");
        run("find", table, "--keys", "-", "--column", "user_id", "--columns", "trace_id");
        run("explain", table, lookup);
        run("explain", table, lookup, "--format", "json");
        run("files", table, lookup);
        run("find", table, "TRUE", "--order-by", "user_id DESC", "--limit", "5");
        run("find", table, lookup, "--format", "parquet");
        run("refresh", table);
        run("status", table);
    }

    /** A Delta table of one sample file, and an Iceberg table of none. */
    private static void exerciseLogs(Path directory, Path samples) throws IOException {
        Path delta = directory.resolve("delta");
        Path file = Files.createDirectories(delta.resolve("_delta_log")).resolveSibling("part.parquet");
        try (Stream<Path> files = Files.walk(samples)) {
            Files.copy(
                    files.filter(each -> each.toString().endsWith(".parquet"))
                            .sorted()
                            .findFirst()
                            .orElseThrow(),
                    file);
        }
        Files.writeString(delta.resolve("_delta_log/00000000000000000000.json"), """
        {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}
        {"metaData": {"id": "t", "format": {"provider": "parquet", "options": {}}, "configuration": {}, \
        "partitionColumns": ["part"], "schemaString": "{'type': 'struct', 'fields': [\
        {'name': 'user_id', 'type': 'long', 'nullable': true, 'metadata': {}}, \
        {'name': 'part', 'type': 'string', 'nullable': true, 'metadata': {}}]}"}}
        {"add": {"path": "part.parquet", "partitionValues": {"part": "a"}, "size": %d, "modificationTime": 1, "dataChange": true}}
        """.formatted(Files.size(file))
                .replace("'", "\\\""));
        Path iceberg = directory.resolve("iceberg");
        Files.writeString(Files.createDirectories(iceberg.resolve("metadata")).resolve("v1.metadata.json"), """
        {"format-version": 1, "location": "/t", "last-updated-ms": 1, "last-column-id": 1, "partition-spec": [],
        "schema": {"type": "struct", "fields": [{"id": 1, "name": "user_id", "required": false, "type": "long"}]}}
        """);
        for (Path table : List.of(delta, iceberg)) {
            run("index", table.toString(), "user_id");
            run("find", table.toString(), "user_id = " + SAMPLE.userId(1));
        }
    }

    private static void run(String... args) {
        Main.run(
                new Console(
                        new ByteArrayInputStream(("user_id\n" + SAMPLE.userId(2)).getBytes(UTF_8)),
                        new Output(OutputStream.nullOutputStream(), false),
                        new Messages(System.err, false),
                        new Interruption()),
                args);
    }

    /** Adds the classes for the types and encodings that the samples lack. */
    private static void loadCore() throws IOException, URISyntaxException, ClassNotFoundException {
        URI location =
                Table.class.getProtectionDomain().getCodeSource().getLocation().toURI();
        try (JarFile jar = new JarFile(new File(location))) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    String name = entry.getName().replace(".class", "").replace('/', '.');
                    Class.forName(name, false, Table.class.getClassLoader());
                }
            }
        }
    }

    /** Otherwise each new process would unpack the library for itself, which takes 20 ms. */
    private static void unpackSnappy(Path directory) throws IOException {
        String name = System.mapLibraryName("snappyjava");
        String resource = "native/" + OSInfo.getNativeLibFolderPathForCurrentOS() + "/" + name;
        try (InputStream library = Objects.requireNonNull(OSInfo.class.getResourceAsStream(resource), resource)) {
            Files.copy(library, Files.createDirectories(directory).resolve(name));
        }
    }

    private static void writeOrc(Path file) throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<trace_id:string,user_id:bigint>");
        VectorizedRowBatch batch = schema.createRowBatch();
        for (; batch.size < batch.getMaxSize(); batch.size++) {
            ((BytesColumnVector) batch.cols[0])
                    .setVal(batch.size, SAMPLE.traceId(batch.size).getBytes(UTF_8));
            ((LongColumnVector) batch.cols[1]).vector[batch.size] = SAMPLE.userId(batch.size);
        }
        Configuration configuration = new Configuration(false);
        // Hadoop's own choice of a file system needs the security manager, which new JDKs lack.
        try (RawLocalFileSystem files = new RawLocalFileSystem()) {
            files.initialize(files.getUri(), configuration);
            OrcFile.WriterOptions options = OrcFile.writerOptions(configuration)
                    .fileSystem(files)
                    .setSchema(schema)
                    .compress(CompressionKind.ZLIB);
            try (Writer writer = OrcFile.createWriter(new org.apache.hadoop.fs.Path(file.toUri()), options)) {
                writer.addRowBatch(batch);
            }
        }
    }
}
