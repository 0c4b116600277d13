package dev.winnow.trino.filter;

import io.trino.plugin.hive.HiveStorageFormat;
import io.trino.plugin.hive.parquet.ParquetPageSourceFactory;
import java.util.Optional;

/** The formats that have an index. */
public enum HiveFormat {
    ORC,
    PARQUET;

    /** The format that the Hive connector reads for a table's or partition's SerDe. */
    public static Optional<HiveFormat> of(String serde) {
        if (ParquetPageSourceFactory.isParquetSerde(serde)) {
            return Optional.of(PARQUET);
        }
        return HiveStorageFormat.ORC.getSerde().equals(serde) ? Optional.of(ORC) : Optional.empty();
    }
}
