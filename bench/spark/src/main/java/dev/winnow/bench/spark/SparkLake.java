package dev.winnow.bench.spark;

import dev.winnow.bench.measure.Worker;
import org.apache.spark.sql.SparkSession;

/** A worker that answers SQL on Delta tables, or on the Iceberg catalog {@code lake}. Arguments: the format and the warehouse. */
public final class SparkLake {
    private SparkLake() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession.Builder builder = LocalSpark.builder().config("spark.sql.warehouse.dir", arguments[1]);
        if (arguments[0].equals("ICEBERG")) {
            builder.config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                    .config("spark.sql.catalog.lake.type", "hadoop")
                    .config("spark.sql.catalog.lake.warehouse", "file://" + arguments[1]);
        } else {
            builder.config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                    // Each query goes through the log's files in so many tasks. The default of 50 is for a cluster.
                    .config("spark.databricks.delta.snapshotPartitions", 1);
        }
        SparkSession spark = builder.getOrCreate();
        try {
            Worker.serve(sql -> SparkPeer.answer(spark, sql));
        } finally {
            spark.stop();
        }
    }
}
