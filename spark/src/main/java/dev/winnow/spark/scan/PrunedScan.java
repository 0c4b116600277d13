package dev.winnow.spark.scan;

import dev.winnow.spark.lake.DeltaTables;
import dev.winnow.spark.predicate.Columns;
import dev.winnow.spark.predicate.Filters;
import dev.winnow.spark.read.DataBytes;
import dev.winnow.spark.read.FewRows;
import dev.winnow.spark.read.PrunedReader;
import dev.winnow.spark.read.Splits;
import dev.winnow.spark.table.CommittedFiles;
import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spark.table.ReaderOptions;
import dev.winnow.spark.table.Settings;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.source.Trust;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The plan of a scan of files. Its tasks are made anew, with only the splits that the index leaves. */
final class PrunedScan extends Pruning {
    private final FileSourceScanExec scan;
    private @Nullable RDD<InternalRow> rows;

    PrunedScan(FileSourceScanExec scan, String location, List<Expression> joinKeys, DataBytes bytes) {
        super(
                scan.relation().sparkSession(),
                () -> IndexedTable.configuration(scan.relation()),
                Filters.of(scan),
                joinKeys,
                bytes);
        this.scan = scan;
        // Outside the attempt below: what fails here fails without the index too.
        RDD<InternalRow> whole = scan.inputRDD();
        costs = Collections.nCopies(whole.getNumPartitions(), (double) conf.filesMaxPartitionBytes());
        attempt(location, () -> prune((FileScanRDD) whole, IndexedTable.at(new Path(location), scan.relation())));
    }

    private void prune(FileScanRDD whole, IndexedTable table) {
        HadoopFsRelation relation = scan.relation();
        ReaderOptions reader = ReaderOptions.of(relation);
        Splits splits = new Splits(Scala.list(whole.filePartitions()), table);
        files = splits.files();
        Trust trust = Settings.trust(relation, reader.format());
        if (trust == Trust.CHECKED_ONLY) {
            notes.add("Only indexed columns rule rows out, because Spark is set to ignore the files' statistics.");
        }
        TableSource source = DeltaTables.commitOf(relation.location())
                .<TableSource>map(commit -> new CommittedFiles(table, commit, splits.sizes()))
                .orElseGet(() -> new FileListSource(table.data(), splits.sizes()));
        List<List<Integer>> positions = new ArrayList<>();
        ScanPlan planned = makePlan(table, source, trust, schema -> {
            Columns columns = new Columns(scan, reader, schema);
            positions.add(FewRows.positions(scan, columns, schema, tested));
            return columns;
        });

        FileSourceOptions options = new FileSourceOptions(relation.options());
        // Spark then drops the rest of a split from the first bad page on, which its reader finds only by reading it.
        boolean wholeFiles = options.ignoreCorruptFiles();
        if (wholeFiles) {
            notes.add("Only whole files are skipped, because ignoreCorruptFiles is on.");
        }
        boolean exact = !wholeFiles && findsExactRows(planned) && readsOtherColumns();
        if (!exact && planned.after().equals(planned.before())) {
            return;
        }
        Splits.Tasks tasks = splits.tasks(
                planned, file -> exact || (!wholeFiles && file.rows().rowCount() < file.rowCount()), scan);
        PrunedReader read = new PrunedReader(
                whole.org$apache$spark$sql$execution$datasources$FileScanRDD$$readFunction,
                reader.format(),
                forTasks(table, exact ? planned.predicates() : List.of()),
                new FewRows(scan, exact ? Settings.maxFetchedRows(conf, reader.format()) : 0, positions),
                bytes,
                DeltaTables.toleratesSkipping(relation.fileFormat()));
        rows = new FileScanRDD(
                session,
                read,
                Scala.seq(tasks.partitions()),
                whole.readSchema(),
                whole.metadataColumns(),
                relation.fileFormat().fileConstantMetadataExtractors(),
                options);
        costs = tasks.costs();
    }

    /** If not, finding the exact rows first would only decode the same columns twice. */
    private boolean readsOtherColumns() {
        return Arrays.stream(scan.requiredSchema().fields())
                .anyMatch(field -> !tested.contains(field.name()) || field.dataType() instanceof StructType);
    }

    /** Null if nothing can be skipped. */
    @Nullable
    RDD<InternalRow> rows() {
        return rows;
    }
}
