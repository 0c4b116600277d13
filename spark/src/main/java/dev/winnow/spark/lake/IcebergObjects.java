package dev.winnow.spark.lake;

import org.apache.spark.sql.connector.read.Scan;

/** Tells the objects of Iceberg's Spark library by their names, without loading any class of it. */
public final class IcebergObjects {
    private static final String PACKAGE = "org.apache.iceberg.spark.source.";

    private IcebergObjects() {}

    public static boolean isCatalog(Object catalog) {
        return catalog.getClass().getName().equals("org.apache.iceberg.spark.SparkCatalog");
    }

    public static boolean isTable(Object table) {
        return table.getClass().getName().equals(PACKAGE + "SparkTable");
    }

    /** Not the scan of a statement that rewrites whole files, nor that of a change log. */
    public static boolean isQuery(Scan scan) {
        return scan.getClass().getName().equals(PACKAGE + "SparkBatchQueryScan");
    }

    public static boolean isWrite(Object write) {
        return write.getClass().getName().startsWith(PACKAGE);
    }
}
