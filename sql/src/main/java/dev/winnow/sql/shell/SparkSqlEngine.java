package dev.winnow.sql.shell;

import dev.winnow.WinnowException;
import dev.winnow.cli.spi.SqlEngine;
import dev.winnow.cli.spi.SqlRequest;
import dev.winnow.spark.spi.EmbeddedExtension;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.sql.EmbeddedSpark;
import dev.winnow.sql.SparkFailures;
import dev.winnow.sql.ZOrder;
import java.io.IOException;
import java.util.Objects;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.sql.SparkSession;
import scala.runtime.BoxedUnit;

/** {@code winnow sql}. */
public final class SparkSqlEngine implements SqlEngine {
    @Override
    public void run(SqlRequest request) {
        if (request.verbose()) {
            Configurator.setRootLevel(Level.INFO);
        }
        SqlRequest.Script script = request.script();
        if (script == null) {
            request.screen().note("Starting Spark.");
        }
        try (Warehouse warehouse = new Warehouse(request.warehouse())) {
            Executor executor = new Executor(start(request, warehouse), request, warehouse.scratch());
            try {
                if (script == null) {
                    new Shell(executor, request).run();
                } else {
                    Statement.split(script.text()).forEach(statement -> executor.run(statement, script.name()));
                }
            } finally {
                EmbeddedExtension.awaitIndexing();
            }
        } catch (IOException e) {
            throw new WinnowException(
                    "Cannot use the warehouse " + request.warehouse() + ": " + IoFailures.reason(e)
                            + ". Name another with --warehouse.",
                    e);
        }
    }

    /** Spark stops itself when the process ends. */
    private static SparkSession start(SqlRequest request, Warehouse warehouse) {
        String master = Objects.requireNonNullElse(request.master(), EmbeddedSpark.LOCAL);
        SparkSession.Builder builder = warehouse.configure(EmbeddedSpark.builder(master, request.warehouse()));
        builder.config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension," + EmbeddedExtension.NAME)
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
        if (master.startsWith("local")) {
            // Delta's default of 50 is for a cluster.
            builder.config(
                    "spark.databricks.delta.snapshotPartitions",
                    Runtime.getRuntime().availableProcessors());
        }
        builder.withExtensions(extensions -> {
            extensions.injectHintResolutionRule(IcebergPaths::new);
            extensions.injectPostHocResolutionRule(session -> new FilterOptions());
            extensions.injectCheckRule(session -> plan -> {
                Resources.check(session, plan);
                return BoxedUnit.UNIT;
            });
            return BoxedUnit.UNIT;
        });
        request.settings().forEach(builder::config);
        try {
            SparkSession session = builder.getOrCreate().newSession();
            SparkSession.setActiveSession(session);
            ZOrder.register(session);
            return session;
        } catch (Exception e) { // Spark's own are checked, and not declared.
            throw new WinnowException(
                    "Cannot start Spark: " + SparkFailures.describe(e).replaceFirst("\\.?$", ".")
                            + " Check --master and --conf.",
                    e);
        }
    }
}
