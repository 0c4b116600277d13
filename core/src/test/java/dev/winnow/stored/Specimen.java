package dev.winnow.stored;

import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.BINARY;
import static dev.winnow.testing.DataTypes.BOOLEAN;
import static dev.winnow.testing.DataTypes.DATE;
import static dev.winnow.testing.DataTypes.DOUBLE;
import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.column;
import static dev.winnow.testing.DataTypes.decimal;
import static dev.winnow.testing.DataTypes.instant;
import static dev.winnow.testing.DataTypes.listOf;
import static dev.winnow.testing.DataTypes.mapOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.filter.BloomFilter;
import dev.winnow.filter.ScalableFilter;
import dev.winnow.filter.SplitBlockFilter;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.LocalStorage;
import dev.winnow.testing.Data;
import dev.winnow.testing.OrcCoreWriter;
import dev.winnow.testing.ParquetJavaWriter;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small table with an index of every kind, and both kinds of filter file. */
final class Specimen {
    static final int ROWS = 120;
    static final int GROUP_ROWS = 20;
    static final int FILTER_KEYS = 500;

    static final List<IndexSpec> INDEXES = Stream.concat(
                    Stream.of("price", "wide", "ratio", "code", "raw", "day", "at", "flag", "tags", "attrs.key", "a,b")
                            .map(IndexSpec::on),
                    Stream.of(
                            IndexSpec.on("id").withFpp(0.001),
                            IndexSpec.on("code").withPrefix(5).withName("start")))
            .toList();

    private Specimen() {}

    /** In no order, so that zone maps cannot stand in for an index. */
    static long id(long seq) {
        return seq * 53 % ROWS;
    }

    static void write(Path directory) {
        List<Data> halves = Data.of(
                        column("seq", BIGINT),
                        column("id", BIGINT),
                        column("price", decimal(9, 2)),
                        column("wide", decimal(38, 4)),
                        column("ratio", DOUBLE),
                        column("code", STRING),
                        column("raw", BINARY),
                        column("day", DATE),
                        column("at", instant(6)),
                        column("flag", BOOLEAN),
                        column("tags", listOf(BIGINT)),
                        column("attrs", mapOf(STRING, STRING)),
                        column("a", INT),
                        column("b", INT))
                .rows(ROWS, Specimen::row)
                .split(ROWS / 2);
        Path table = directory.resolve("table");
        new ParquetJavaWriter()
                .withoutPageIndex()
                .groupRows(GROUP_ROWS)
                .write(table.resolve("0.parquet"), halves.get(0));
        new OrcCoreWriter().groupRows(GROUP_ROWS).write(table.resolve("1.orc"), halves.get(1));
        open(directory, TableOptions.defaults()).createIndex(INDEXES, BuildOptions.defaults());
        fill(SplitBlockFilter.create(FILTER_KEYS, 0.01)).write(directory.resolve("fixed.bloom"));
        fill(ScalableFilter.create(100, 0.01)).write(directory.resolve("scalable.bloom"));
    }

    private static List<@Nullable Object> row(int seq) {
        long id = id(seq);
        return Data.list(
                (long) seq,
                id,
                BigDecimal.valueOf(id * 100 + 25, 2),
                BigDecimal.valueOf(id).movePointRight(25).setScale(4),
                id + 0.5,
                "c%03d-end".formatted(id),
                ("r" + id).getBytes(UTF_8),
                LocalDate.EPOCH.plusDays(id),
                Instant.ofEpochSecond(id, 1_000_000),
                id % 2 == 0,
                Data.list(id, -id),
                Data.map("k" + id, "v"),
                id / 10,
                id % 10);
    }

    private static BloomFilter fill(BloomFilter filter) {
        filter.addAll(LongStream.range(0, FILTER_KEYS).toArray());
        return filter;
    }

    /** No checkout keeps a file's times, so they are left out of its identity. */
    static Table open(Path directory, TableOptions options) {
        return open(
                directory.resolve("table"),
                directory.resolve("index"),
                options,
                file -> new FileIdentity(file.path(), file.size(), 0, 0, 0));
    }

    /** A table whose files have the identities that the function gives them. */
    static Table open(Path table, Path index, TableOptions options, UnaryOperator<FileIdentity> identities) {
        Storage local = new LocalStorage(table);
        Storage disguised = (Storage) Proxy.newProxyInstance(
                Storage.class.getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, method, arguments) -> disguise(method.invoke(local, arguments), identities));
        return Table.open(new DirectorySource(disguised), new LocalStorage(index), options);
    }

    private static @Nullable Object disguise(@Nullable Object result, UnaryOperator<FileIdentity> identities) {
        if (result instanceof List<?> list) {
            List<@Nullable Object> each = new ArrayList<>();
            list.forEach(element -> each.add(disguise(element, identities)));
            return each;
        }
        if (result instanceof Storage.Entry entry) {
            return new Storage.Entry(identities.apply(entry.identity()), entry.permission());
        }
        return result;
    }
}
