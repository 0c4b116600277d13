package dev.winnow.spark.scan;

import dev.winnow.Predicate;
import dev.winnow.spark.lake.DeltaTables;
import dev.winnow.spark.storage.SparkCluster;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.ScanPlan.Totals;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.source.Trust;
import dev.winnow.spi.work.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.fs.Path;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One scan's plan, made on the driver when the scan starts. If anything goes wrong, Spark's own scan runs. */
final class PrunedScan implements Pruning {
    private static final Logger LOG = LoggerFactory.getLogger(PrunedScan.class);

    /** Longer lists would cost each task more to receive than its exact rows save. */
    private static final long MAX_LITERALS_IN_TASKS = 100_000;

    private final FileSourceScanExec scan;
    private final DataBytes bytes;
    private final List<Expression> filters = new ArrayList<>();
    private final Set<String> tested = new HashSet<>();
    private final List<List<Integer>> positions = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Duration time;
    private @Nullable ScanPlan plan;
    private @Nullable RDD<InternalRow> rows;
    private List<Double> costs;
    private long files;
    private long literals;

    PrunedScan(FileSourceScanExec scan, String location, List<Expression> joinKeys, DataBytes bytes) {
        this.scan = scan;
        this.bytes = bytes;
        filters.addAll(Filters.of(scan));
        joinKeys.stream().filter(keys -> keys.references().nonEmpty()).forEach(filters::add);
        filters.forEach(filter -> Scala.list(filter.references().toSeq()).forEach(column -> tested.add(column.name())));
        // Outside the guard below: what fails here fails without the index too.
        RDD<InternalRow> whole = scan.inputRDD();
        costs = Collections.nCopies(
                whole.getNumPartitions(), (double) scan.conf().filesMaxPartitionBytes());
        long start = System.nanoTime();
        try {
            rows = prune((FileScanRDD) whole, IndexedTable.at(new Path(location), scan.relation()));
        } catch (ExecutionException | RuntimeException | LinkageError e) {
            plan = null;
            notes.add("The index was not used, because planning failed: " + e);
            LOG.warn("Cannot plan with the index of {}, so the table is read without it: {}", location, e.toString());
        }
        time = Duration.ofNanos(System.nanoTime() - start);
    }

    private @Nullable RDD<InternalRow> prune(FileScanRDD whole, IndexedTable table) {
        HadoopFsRelation relation = scan.relation();
        SparkSession session = relation.sparkSession();
        SQLConf conf = session.sessionState().conf();
        ReaderOptions reader = ReaderOptions.of(relation);
        Splits splits = new Splits(Scala.list(whole.filePartitions()), table);
        files = splits.files();
        Cluster cluster = new SparkCluster(
                session, table.root(), () -> IndexedTable.configuration(relation), Settings.maxDriverProbes(conf));
        Trust trust = Settings.trust(relation, reader.format());
        if (trust == Trust.CHECKED_ONLY) {
            notes.add("Only indexed columns rule rows out, because Spark is set to ignore the files' statistics.");
        }
        CommittedFiles committed = DeltaTables.commitOf(relation.location())
                .map(commit -> new CommittedFiles(table, commit, splits.sizes()))
                .orElse(null);
        ScanPlan planned = table.index()
                .plan(
                        committed == null ? new FileListSource(table.data(), splits.sizes()) : committed,
                        schema -> translate(schema, reader, conf),
                        trust,
                        cluster);
        plan = planned;
        if (committed != null) {
            committed.forgetThoseNotIn(planned);
        }
        FileSourceOptions options = new FileSourceOptions(relation.options());
        // Spark then drops the rest of a split from the first bad page on, which its reader finds only by reading it.
        boolean wholeFiles = options.ignoreCorruptFiles();
        if (wholeFiles) {
            notes.add("Only whole files are skipped, because ignoreCorruptFiles is on.");
        }
        boolean exact = !wholeFiles && findsExactRows(planned, literals, conf) && readsOtherColumns();
        if (!exact && planned.after().equals(planned.before())) {
            return null;
        }
        Splits.Tasks tasks = splits.tasks(
                planned, file -> exact || (!wholeFiles && file.rows().rowCount() < file.rowCount()), scan);
        PrunedReader read = new PrunedReader(
                whole.org$apache$spark$sql$execution$datasources$FileScanRDD$$readFunction,
                reader.format(),
                new RemoteTable(table, session, () -> IndexedTable.configuration(relation)),
                exact ? planned.predicates() : List.of(),
                new FewRows(scan, exact ? Settings.maxFetchedRows(conf, reader.format()) : 0, positions),
                bytes,
                DeltaTables.toleratesSkipping(relation.fileFormat()));
        FileScanRDD left = new FileScanRDD(
                session,
                read,
                Scala.seq(tasks.partitions()),
                whole.readSchema(),
                whole.metadataColumns(),
                relation.fileFormat().fileConstantMetadataExtractors(),
                options);
        costs = tasks.costs();
        return left;
    }

    /** Whether tasks should find the rows that match before they read the others. */
    static boolean findsExactRows(ScanPlan plan, long literals, SQLConf conf) {
        return Settings.lateMaterialization(conf) && plan.isSelective() && literals <= MAX_LITERALS_IN_TASKS;
    }

    private Predicate translate(Field schema, ReaderOptions reader, SQLConf conf) {
        Columns columns = new Columns(scan, reader, schema);
        positions.add(FewRows.positions(scan, columns, schema, tested));
        Filters translation = new Filters(columns, Settings.maxJoinKeys(conf), notes::add);
        Predicate predicate = translation.allOf(filters);
        literals += translation.literals();
        return predicate;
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

    DataBytes bytes() {
        return bytes;
    }

    @Override
    public List<Double> costs() {
        return costs;
    }

    /** Null if planning failed. */
    @Nullable
    ScanPlan plan() {
        return plan;
    }

    Totals before() {
        return (plan == null ? Totals.NONE : plan.before()).plus(filesNotCovered(), 0, 0);
    }

    Totals after() {
        return (plan == null ? Totals.NONE : plan.after()).plus(filesNotCovered(), 0, 0);
    }

    long filesNotCovered() {
        return files - (plan == null ? 0 : plan.before().files());
    }

    long indexBytes() {
        return plan == null ? 0 : plan.indexBytesRead();
    }

    @Override
    public Duration time() {
        return time;
    }

    @Override
    public ScanReport report() {
        return ScanReport.of(this, scan);
    }

    List<String> notes() {
        List<String> all = new ArrayList<>(notes);
        if (plan != null) {
            all.addAll(notesOf(plan, filesNotCovered(), files));
        }
        return all;
    }

    static List<String> notesOf(ScanPlan plan, long notCovered, long files) {
        List<String> notes = new ArrayList<>(plan.notes());
        if (notCovered > 0) {
            notes.add(notCovered + " of " + files + " files are new or changed, and are read whole."
                    + " Run ALTER TABLE ... REBUILD BLOOMFILTER INDEX, or winnow refresh.");
        }
        return notes;
    }
}
