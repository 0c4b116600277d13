package dev.winnow.bench.spark;

import dev.winnow.bench.measure.Worker;
import org.apache.spark.sql.SparkSession;

/** A worker that answers SQL on the Iceberg catalog {@code lake}. Its argument is the catalog's directory. */
public final class SparkLake {
    private SparkLake() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession spark = LocalSpark.builder()
                .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                .config("spark.sql.catalog.lake.type", "hadoop")
                .config("spark.sql.catalog.lake.warehouse", arguments[0])
                // Each Parquet file that is copied into a table becomes a task, and so a file, of its own.
                .config("spark.sql.files.openCostInBytes", "128m")
                .getOrCreate();
        try {
            Worker.serve(sql -> SparkPeer.answer(spark, sql));
        } finally {
            spark.stop();
        }
    }
}
