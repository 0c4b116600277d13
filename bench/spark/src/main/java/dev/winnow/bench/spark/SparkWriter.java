package dev.winnow.bench.spark;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.data.Workload;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Writes a workload with Spark's default settings. Arguments: the workload and a new directory. */
public final class SparkWriter {
    private static final int TPCH_SCALE = 10;
    private static final String ORDER_COLUMNS = "orderkey BIGINT, custkey BIGINT, orderstatus STRING,"
            + " totalprice DECIMAL(12,2), orderdate DATE, orderpriority STRING, clerk STRING, shippriority INT,"
            + " comment STRING";

    private final SparkSession spark;
    private final Workload workload;

    private SparkWriter(SparkSession spark, Workload workload) {
        this.spark = spark;
        this.workload = workload;
    }

    public static void main(String[] arguments) {
        SparkSession spark = LocalSpark.builder().getOrCreate();
        try {
            new SparkWriter(spark, Workload.valueOf(arguments[0])).writer().save(arguments[1]);
        } finally {
            spark.stop();
        }
    }

    private DataFrameWriter<Row> writer() {
        return switch (workload) {
            case EVENTS, EVENTS_LARGE -> events();
            case EVENTS_BLOOM -> withBloomFilters(events(), workload.rowsPerFile());
            // parquet-java rounds a filter up to a power of two unless that passes its limit, so the limit sets the
            // size.
            case EVENTS_BLOOM_WIDE ->
                withBloomFilters(events(), 100 * workload.rowsPerFile())
                        .option(
                                "parquet.bloom.filter.max.bytes",
                                workload.rowsPerFile() * Workload.WIDE_BITS / 256 * 32);
            case EVENTS_ZSTD -> events().option("compression", "zstd");
            case EVENTS_ORC -> events().format("orc").option("compression", "zstd");
            case EVENTS_KEYS ->
                parquet(Events.COLUMNS + ", " + Events.KEY_COLUMNS, seq -> row(Events.rowWithKeys(seq)));
            case ORDERS -> orders().option("orc.bloom.filter.columns", "clerk");
            case ORDERS_BLOOM -> orders().option("orc.bloom.filter.columns", "custkey,clerk");
            case ORDERS_PLAIN -> orders();
            case EVENTS_DUCKDB, EVENTS_PYARROW ->
                throw new IllegalArgumentException("Spark does not write " + workload);
        };
    }

    private DataFrameWriter<Row> events() {
        return parquet(Events.COLUMNS, seq -> row(Events.row(seq)));
    }

    private DataFrameWriter<Row> parquet(String columns, MapFunction<Long, Row> rowAt) {
        return spark.range(0, workload.rows(), 1, workload.files())
                .map(rowAt, encoder(columns))
                .write()
                .format("parquet");
    }

    private static DataFrameWriter<Row> withBloomFilters(DataFrameWriter<Row> writer, long keys) {
        for (String column : List.of("event_id", "trace_id", "user_id")) {
            writer.option("parquet.bloom.filter.enabled#" + column, true)
                    .option("parquet.bloom.filter.expected.ndv#" + column, keys);
        }
        return writer;
    }

    private DataFrameWriter<Row> orders() {
        int parts = workload.files();
        FlatMapFunction<Long, Row> ordersOfPart = part -> StreamSupport.stream(
                        new OrderGenerator(TPCH_SCALE, part.intValue() + 1, parts).spliterator(), false)
                .map(SparkWriter::order)
                .iterator();
        return spark.range(0, parts, 1, parts)
                .flatMap(ordersOfPart, encoder(ORDER_COLUMNS))
                .write()
                .format("orc")
                .option("compression", "zlib");
    }

    private static Row row(List<Object> values) {
        return RowFactory.create(values.stream()
                .map(value -> value instanceof List<?> list ? CollectionConverters.asScala(list) : value)
                .toArray());
    }

    private static Row order(Order order) {
        return RowFactory.create(
                order.getOrderKey(),
                order.getCustomerKey(),
                String.valueOf(order.getOrderStatus()),
                BigDecimal.valueOf(order.getTotalPriceInCents(), 2),
                LocalDate.ofEpochDay(order.getOrderDate()),
                order.getOrderPriority(),
                order.getClerk(),
                order.getShipPriority(),
                order.getComment());
    }

    private static Encoder<Row> encoder(String columns) {
        return Encoders.row(StructType.fromDDL(columns));
    }
}
