package dev.winnow.bench.data;

import dev.winnow.bench.engine.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The events as tables of one format, in one warehouse. All but {@link #own} have hard links to other workloads' files. */
public record Lake(LakeFormat format, Path warehouse, int files) {
    /** One row in so many is deleted, so that every file has a deletion vector. */
    private static final int DELETED = 100;

    public static final List<Workload> FILTERED = List.of(Workload.EVENTS_BLOOM, Workload.EVENTS_BLOOM_WIDE);

    /** Generates the tables unless they are there. */
    public static Lake of(LakeFormat format, int files, Path root, Workloads workloads) throws Exception {
        return new Lake(
                format,
                workloads.keptInPlace("lake-" + format.word() + "-" + files, warehouse -> {
                    try (Spark spark = Spark.onLake(root, format, warehouse)) {
                        // Each file that is read becomes a task, and so is written as a file, of its own.
                        spark.run("SET spark.sql.files.openCostInBytes = 128m");
                        new Lake(format, warehouse, files).generate(spark, workloads);
                    }
                }),
                files);
    }

    public long rows() {
        return files * Workload.EVENTS.rowsPerFile();
    }

    /** A row close to this one that is in the tables with deletes too. */
    public static long undeleted(long seq) {
        return seq % DELETED == 0 ? seq + 1 : seq;
    }

    /** The table that Winnow reads. */
    public Path own(boolean deletes) {
        return table("events", deletes);
    }

    /** The files of {@link #own} without a log. */
    public Path directory() {
        return warehouse.resolve("directory");
    }

    /** A table of one of the {@link #FILTERED} workloads. */
    public Path filtered(Workload workload, boolean deletes) {
        return table(workload.name().toLowerCase(Locale.ROOT), deletes);
    }

    /** The same as {@link #own}, with a last commit of {@link #addedRows} that can be taken back and made again. */
    public Path growing() {
        return warehouse.resolve("growing");
    }

    public long addedRows() {
        return Math.max(1, files / 100) * Workload.EVENTS.rowsPerFile();
    }

    public void commit() throws IOException {
        FileUtils.copyDirectory(lastCommit().toFile(), format.log(growing()).toFile());
    }

    public void takeCommitBack() throws IOException {
        for (Path file : list(lastCommit())) {
            Files.deleteIfExists(format.log(growing()).resolve(file.getFileName()));
        }
    }

    private Path lastCommit() {
        return warehouse.resolve("last-commit");
    }

    private Path table(String name, boolean deletes) {
        return warehouse.resolve(deletes ? name + "_deletes" : name);
    }

    private void generate(Spark spark, Workloads workloads) throws Exception {
        List<Path> data = writeOwn(spark, workloads);
        link(data, directory());
        adopt(spark, data, own(true));
        delete(spark, own(true));
        for (Workload workload : FILTERED) {
            List<Path> chosen = workloads.files(workload).subList(0, files);
            adopt(spark, chosen, filtered(workload, false));
            adopt(spark, chosen, filtered(workload, true));
            delete(spark, filtered(workload, true));
        }
        adopt(spark, data, growing());
        List<Path> before = list(format.log(growing()));
        spark.run("INSERT INTO " + format.sqlName(growing()) + " " + firstEvents(addedRows(), workloads));
        for (Path file : list(format.log(growing()))) {
            if (!before.contains(file)) {
                FileUtils.copyFileToDirectory(file.toFile(), lastCommit().toFile());
            }
        }
    }

    /** Iceberg writes its files with field ids. Delta's are copies, since a new link would outdate any index of the events. */
    private List<Path> writeOwn(Spark spark, Workloads workloads) throws Exception {
        Path table = own(false);
        if (format == LakeFormat.ICEBERG) {
            spark.run("CREATE TABLE " + format.sqlName(table) + " USING iceberg TBLPROPERTIES"
                    + " ('write.parquet.compression-codec' = 'snappy') AS " + firstEvents(rows(), workloads));
        } else {
            for (Path file : workloads.files(Workload.EVENTS).subList(0, files)) {
                FileUtils.copyFileToDirectory(file.toFile(), data(table).toFile());
            }
            register(spark, table);
        }
        return list(data(table)).stream()
                .filter(file -> file.toString().endsWith(".parquet"))
                .toList();
    }

    private void adopt(Spark spark, List<Path> sources, Path table) throws IOException {
        link(sources, data(table));
        register(spark, table);
    }

    /** Makes a table of the files that are in its folder. */
    private void register(Spark spark, Path table) throws IOException {
        if (format == LakeFormat.ICEBERG) {
            spark.run("CREATE TABLE " + format.sqlName(table) + " (" + Events.COLUMNS
                    + ") USING iceberg TBLPROPERTIES ('write.parquet.compression-codec' = 'snappy')");
            spark.run("CALL lake.system.add_files('" + format.sqlName(table) + "', '`parquet`.`" + data(table) + "`')");
        } else {
            spark.run("CONVERT TO DELTA parquet.`" + table + "`");
        }
    }

    private void delete(Spark spark, Path table) throws IOException {
        String vectors = format == LakeFormat.ICEBERG
                ? "'format-version' = '3', 'write.delete.mode' = 'merge-on-read'"
                : "'delta.enableDeletionVectors' = 'true'";
        spark.run("ALTER TABLE " + format.sqlName(table) + " SET TBLPROPERTIES (" + vectors + ")");
        spark.run("DELETE FROM " + format.sqlName(table) + " WHERE seq % " + DELETED + " = 0");
    }

    private Path data(Path table) {
        return format == LakeFormat.ICEBERG ? table.resolve("data") : table;
    }

    /** A query that reads only the files that have them. */
    private static String firstEvents(long rows, Workloads workloads) throws Exception {
        Path links = Files.createTempDirectory(workloads.scratch(), "links-");
        for (Path file : workloads.files(Workload.EVENTS).subList(0, (int) (rows / Workload.EVENTS.rowsPerFile()))) {
            Files.createSymbolicLink(links.resolve(file.getFileName()), file);
        }
        return "SELECT * FROM parquet.`" + links + "`";
    }

    private static void link(List<Path> sources, Path directory) throws IOException {
        Files.createDirectories(directory);
        for (Path file : sources) {
            Files.createLink(directory.resolve(file.getFileName()), file);
        }
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }
}
