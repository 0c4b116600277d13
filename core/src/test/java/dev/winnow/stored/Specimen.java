package dev.winnow.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.filter.BloomFilter;
import dev.winnow.filter.ScalableFilter;
import dev.winnow.filter.SplitBlockFilter;
import dev.winnow.index.Definition;
import dev.winnow.index.IndexStore;
import dev.winnow.index.KeySpec;
import dev.winnow.key.KeyScheme;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.LocalStorage;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a small example of everything that the current format stores. Each table has a folder with its data files in
 * {@code table} and its index in {@code index}.
 */
final class Specimen {
    static final int FILTER_KEYS = 500;

    /** Where the tables claim to be, for the owner's record and the names of the query log's files. */
    static final String HOME = "/data/specimen/";

    static final List<String> LOGGED_QUERIES = List.of(
            "s IN ('abcd', 'x')",
            "seq > 3 AND (s IS NULL OR s <> 'x')",
            "s LIKE 'Timeout%'",
            "has_token(s, 'timeout')",
            "get_json_object(doc, '$.id') = '7'");

    private static final Field SCHEMA_WITH_IDS = Field.of(
            "",
            Type.STRUCT,
            List.of(
                    declared("seq", Type.integer(64), 1),
                    declared("user_id", Type.integer(64), 2),
                    declared("person", Type.STRUCT, 3, declared("name", Type.STRING, 4))));

    private record MovedSource(Storage storage, String location, Optional<Field> schema) implements TableSource {
        @Override
        public SourceSnapshot snapshot() throws IOException {
            SourceSnapshot listed = new DirectorySource(storage).snapshot();
            return schema.isEmpty() ? listed : new Declared(listed.files(), schema);
        }
    }

    private record Declared(List<Storage.Entry> files, Optional<Field> schema) implements SourceSnapshot {}

    private Specimen() {}

    private static Field declared(String name, Type type, int id, Field... children) {
        return Field.declared(name, type, id, List.of(), List.of(children));
    }

    static void writeData(Path specimen) throws IOException {
        SpecimenData.types(specimen.resolve("types/table"));
        SpecimenData.text(specimen.resolve("text/table"));
        SpecimenData.pages(specimen.resolve("pages/table"));
        SpecimenData.ids(specimen.resolve("ids/table"));
        SpecimenData.variants(specimen.resolve("variants/table"));
    }

    /** Writes all that is Winnow's own, for the data files of a specimen that may lie elsewhere. */
    static void writeStoredFiles(Path data, Path out) throws IOException {
        indexTypes(data, out);
        indexPages(data, out);
        indexAndQueryText(data, out);
        open(data, "ids", out, TableOptions.defaults()).createIndex("user_id", "lower(person.name)", "seq,user_id");
        open(data, "variants", out, TableOptions.defaults()).createIndex("variant_get(v, '$.x')");
        fill(SplitBlockFilter.create(2 * FILTER_KEYS, 0.01)).write(out.resolve("fixed.bloom"));
        fill(ScalableFilter.create(100, 0.01)).write(out.resolve("scalable.bloom"));
        Files.writeString(out.resolve("characters.txt"), characterKeys());
    }

    /** Each file is indexed apart, as by two writers at once, so that every index has two segments. */
    private static void indexTypes(Path data, Path out) throws IOException {
        List<IndexSpec> indexes = new ArrayList<>(List.of(
                IndexSpec.on("id").withFpp(0.001),
                IndexSpec.on("code").withPrefix(5).withName("start"),
                IndexSpec.on("a,b").withSeekPoints(false)));
        String columns = "small price wide ratio single code raw day at wall flag tags attrs person.name"
                + " huge u32 u64 half uuid clock nanos legacy padded";
        Stream.of(columns.split(" ", -1)).map(IndexSpec::on).forEach(indexes::add);
        Path index = Files.createDirectories(out.resolve("types/index"));
        for (String format : List.of("parquet", "orc")) {
            Path apart = out.resolve("types/" + format);
            Table.open(source(data, "types"), new LocalStorage(apart), TableOptions.defaults())
                    .createIndex(indexes, BuildOptions.defaults().withFiles(file -> file.endsWith(format)));
            for (Path file : filesIn(apart)) {
                Files.move(file, index.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
            Files.delete(apart);
        }
    }

    /** An index as an engine defines it, in a directory that names its table. The second refresh merges segments. */
    private static void indexPages(Path data, Path out) throws IOException {
        Storage directory = new LocalStorage(out.resolve("pages/index"));
        new IndexStore(directory, HOME + "pages", null)
                .define(new Definition(
                        "by_id",
                        KeySpec.of(List.of(List.of("id"))),
                        OptionalDouble.empty(),
                        Optional.of(true),
                        Map.of("comment", "for lookups")));
        TableIndex index = new TableIndex(directory, HOME + "pages", TableOptions.defaults());
        index.refresh(source(data, "pages"), BuildOptions.defaults().withFiles("1.parquet"::equals), null);
        index.refresh(source(data, "pages"), BuildOptions.defaults(), null);
    }

    private static void indexAndQueryText(Path data, Path out) throws IOException {
        Table table = open(data, "text", out, TableOptions.defaults().withQueryLog(out.resolve("log")));
        table.createIndex(
                "s",
                "lower(s)",
                "trim(s)",
                "tokens(s)",
                "ngrams(s)",
                "get_json_object(doc, '$.id')",
                "tokens(get_json_object(doc, '$.id'))",
                "ngrams(get_json_object(doc, '$.id'))",
                "lower(trim(get_json_object(doc, '$[\"first name\"]')))",
                "get_json_object(get_json_object(doc, '$.inner'), '$.items[0]')");
        LOGGED_QUERIES.forEach(query -> table.snapshot().plan(query).count());
        table.snapshot().gate("s");
        for (Path file : filesIn(out.resolve("log"))) {
            // The second part of the name is the user's.
            Files.move(file, file.resolveSibling(file.getFileName().toString().replaceFirst("\\.[^.]*\\.", ".app.")));
        }
    }

    private static BloomFilter fill(BloomFilter filter) {
        LongStream.range(0, FILTER_KEYS).forEach(key -> {
            filter.add(key);
            filter.add("k\u00E9y " + key);
        });
        return filter;
    }

    /** Digests of the keys that every Unicode character gets, and of those of a value that has too many. */
    private static String characterKeys() {
        List<byte[]> characters = IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .filter(each -> each < Character.MIN_SURROGATE || each > Character.MAX_SURROGATE)
                .mapToObj(each -> (Character.toString(each) + "x" + Character.toString(each)).getBytes(UTF_8))
                .toList();
        byte[] words = IntStream.range(0, 1_100_000)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(" "))
                .getBytes(UTF_8);
        return "tokens " + digest(characters, "tokens") + "\n"
                + "trim and lower " + digest(characters, "expression", "trim", "lower") + "\n"
                + "too many tokens " + digest(List.of(words), "tokens") + "\n";
    }

    private static String digest(List<byte[]> values, String... scheme) {
        KeyScheme.Hasher hasher = KeyScheme.of(List.of(scheme)).hasher(List.of(Field.of("s", Type.STRING, List.of())));
        long[] digest = {0};
        for (int first = 0; first < values.size(); first += 1024) {
            Vector.Bytes zone = Vector.Bytes.allocate(Math.min(1024, values.size() - first), null);
            for (int i = 0; i < zone.size(); i++) {
                zone.set(i, values.get(first + i), 0, values.get(first + i).length);
            }
            hasher.startZone();
            hasher.hash(List.of(zone), (keys, count) -> {
                for (int i = 0; i < count; i++) {
                    digest[0] = 31 * digest[0] + keys[i];
                }
            });
        }
        return Long.toHexString(digest[0]);
    }

    /** The files at any depth, in the order of their paths. */
    static List<Path> filesIn(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** One table of the specimen in {@code data}, with its index from the specimen in {@code indexes}. */
    static Table open(Path data, String table, Path indexes, TableOptions options) {
        return Table.open(source(data, table), new LocalStorage(indexes.resolve(table + "/index")), options);
    }

    /** No checkout keeps a file's times or inode, so they are made up. The ORC file passes for an object in S3. */
    private static TableSource source(Path specimen, String table) {
        long millis = 1_700_000_000_123L;
        Storage storage = disguised(
                specimen.resolve(table + "/table"),
                file -> file.path().endsWith(".orc")
                        ? FileIdentity.ofObject(
                                file.path(), file.size(), millis, "\"9b2cf535f27731c974343645a3985328\"")
                        : new FileIdentity(
                                file.path(),
                                file.size(),
                                millis * 1_000_000,
                                millis * 1_000_000 + 1,
                                file.path().hashCode()));
        return new MovedSource(
                storage, HOME + table, table.equals("ids") ? Optional.of(SCHEMA_WITH_IDS) : Optional.empty());
    }

    /** A table whose files have the identities that the function gives them. */
    static Table open(Path table, Path index, TableOptions options, UnaryOperator<FileIdentity> identities) {
        return Table.open(new DirectorySource(disguised(table, identities)), new LocalStorage(index), options);
    }

    private static Storage disguised(Path table, UnaryOperator<FileIdentity> identities) {
        Storage local = new LocalStorage(table);
        return (Storage) Proxy.newProxyInstance(
                Storage.class.getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, method, arguments) -> disguise(method.invoke(local, arguments), identities));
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
