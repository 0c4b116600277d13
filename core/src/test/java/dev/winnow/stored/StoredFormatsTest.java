package dev.winnow.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.IndexStatus;
import dev.winnow.Plan;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.TableStatus;
import dev.winnow.Usage;
import dev.winnow.filter.BloomFilter;
import dev.winnow.index.Definition;
import dev.winnow.index.FileNames;
import dev.winnow.index.IndexStore;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.key.KeyScheme;
import dev.winnow.log.Entry;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.storage.LocalStorage;
import dev.winnow.testing.CheckedTable;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each version of the format stored must keep working. A directory in {@code src/test/formats} never changes. */
class StoredFormatsTest {
    private static final Path FORMATS = Path.of("src/test/formats");
    private static final Path FORMAT_2 = FORMATS.resolve("2");
    private static final Path CURRENT = FORMAT_2;
    private static final List<String> TABLES = List.of("types", "text", "pages", "ids", "variants");

    /** A row of the Parquet file and one of the ORC file, in each format's table of types. */
    private static final int IN_PARQUET = 26;

    private static final int IN_ORC = 94;

    /** What today's code stores for the data files of the current specimen. */
    @TempDir
    static Path today;

    private final List<String> warnings = new ArrayList<>();
    private final TableOptions options = TableOptions.defaults().withWarnings(warnings::add);

    /** {@code -Dwinnow.specimen=DIRECTORY} also writes a whole new specimen, for a new version of the format. */
    @BeforeAll
    static void writeToday() throws IOException {
        String directory = System.getProperty("winnow.specimen");
        if (directory != null) {
            Specimen.writeData(Path.of(directory));
            Specimen.writeStoredFiles(Path.of(directory), Path.of(directory));
        }
        Specimen.writeStoredFiles(CURRENT, today);
    }

    @AfterEach
    void nothingHasWarned() {
        assertThat(warnings).isEmpty();
    }

    private Table open(String table) {
        return Specimen.open(FORMAT_2, table, FORMAT_2, options);
    }

    @Test
    void format1IsWholeAndFindsEachKindOfKey() {
        Table table = Specimen.open(
                FORMATS.resolve("1/table"),
                FORMATS.resolve("1/index"),
                options,
                file -> new FileIdentity(file.path(), file.size(), 0, 0, 0));
        assertThat(table.status().indexes()).hasSize(13);
        assertWhole(table);
        for (int seq : List.of(IN_PARQUET, IN_ORC)) {
            lookupsOfFormat1(SpecimenData.id(seq))
                    .forEach(lookup -> assertFinds(table, lookup, seq, SpecimenData.GROUP_ROWS));
        }
    }

    private static List<String> lookupsOfFormat1(int id) {
        return List.of(
                "id = " + id,
                "price = " + id + ".25",
                "wide = " + id + "e25",
                "ratio = " + id + ".5",
                "code = 'c%03d-end'".formatted(id),
                "code LIKE 'c%03d-%%'".formatted(id),
                "raw = 'r" + id + "'",
                "day = '" + LocalDate.EPOCH.plusDays(id) + "'",
                "at = '" + Instant.ofEpochSecond(id, 1_000_000) + "'",
                "array_contains(tags, -" + id + ")",
                "attrs['k" + id + "'] = 'v'",
                "a = " + id / 10 + " AND b = " + id % 10);
    }

    @Test
    void format2IsWholeAndNeedsNoUpkeep() {
        for (String name : TABLES) {
            Table table = open(name);
            assertWhole(table);
            assertThat(table.status().indexes())
                    .as(name)
                    .extracting(IndexStatus::upkeep)
                    .containsOnly(IndexStatus.Upkeep.NONE);
        }
    }

    @Test
    void format2FindsEachTypeOfKeyInBothSegmentsOfAPartitionedTable() {
        Table table = open("types");
        assertThat(table.status().indexes()).extracting(IndexStatus::segments).containsOnly(2);
        for (int seq : List.of(IN_PARQUET, IN_ORC)) {
            int id = SpecimenData.id(seq);
            List<String> lookups = new ArrayList<>(lookupsOfFormat1(id));
            lookups.addAll(List.of(
                    "small = -" + id,
                    "single = " + id + ".25",
                    "wall = '1970-01-01 " + LocalTime.ofSecondOfDay(id) + "'",
                    "person.name = 'p%03d'".formatted(id),
                    "id = " + id + " AND part = " + (seq == IN_ORC ? 1 : 0)));
            lookups.addAll(
                    seq == IN_ORC
                            ? List.of("padded = 'c%03d'".formatted(id))
                            : List.of(
                                    "huge = " + id + "e42",
                                    "u32 = " + (4_000_000_000L + id),
                                    "u64 = 18446744073709551%03d".formatted(id),
                                    "half = " + id + ".5",
                                    "uuid = '" + new UUID(0, id) + "'",
                                    "clock = '" + LocalTime.ofSecondOfDay(id) + ".0015'",
                                    "nanos = '" + Instant.ofEpochSecond(id, 1) + "'",
                                    "legacy = '" + Instant.ofEpochSecond(id, 1) + "'"));
            lookups.forEach(lookup -> assertFinds(table, lookup, seq, SpecimenData.GROUP_ROWS));
        }
        Plan range = table.snapshot().plan("seq BETWEEN 70 AND 72");
        assertThat(range.count()).isEqualTo(3);
        assertThat(CheckedTable.stage(range, "zone maps").rows()).isEqualTo(SpecimenData.GROUP_ROWS);
    }

    /** The rows that an index keeps are the match and those with a doubtful value. */
    @Test
    void format2FindsKeysInsideStrings() {
        Table text = open("text");
        assertFinds(text, "lower(s) = 'ann@example.com'", 0, 2);
        assertFinds(text, "trim(s) = 'abcd'", 10, 2);
        assertFinds(text, "has_token(s, '10.1.2.3')", 2, 2);
        assertFinds(text, "has_token(s, 'STRA\u00DFE')", 3, 2);
        assertFinds(text, "contains(s, '\u4EAC\u90FD\u6E0B\u8C37\u533A')", 4, 2);
        assertFinds(text, "s LIKE '%9b-12d3-a4%'", 5, 2);
        assertFinds(text, "contains(s, '\u2C2F\u2C5F \uA7CB\u0264')", 9, 2);
        assertFinds(text, "get_json_object(doc, '$.id') = '7'", 0, 4);
        assertFinds(text, "has_token(get_json_object(doc, '$.id'), 'order')", 1, 7);
        assertFinds(text, "get_json_object(doc, '$.id') LIKE '%rder 6%'", 1, 7);
        assertFinds(text, "lower(trim(get_json_object(doc, '$[\"first name\"]'))) = 'ann'", 0, 3);
        assertFinds(text, "get_json_object(get_json_object(doc, '$.inner'), '$.items[0]') = 'x'", 2, 3);
        assertFinds(open("variants"), "variant_get(v, '$.x') = '2024-11-15'", 7, 6);
    }

    @Test
    void format2FollowsFieldIdsThroughARenameAndRemembersWrongStatistics() {
        Table table = open("ids");
        for (int seq : List.of(8, 26)) {
            assertFinds(table, "user_id = " + SpecimenData.id(seq), seq, SpecimenData.GROUP_ROWS);
            assertFinds(table, "lower(person.name) = 'p" + seq + "'", seq, SpecimenData.GROUP_ROWS);
        }
    }

    @Test
    void format2LeadsToARowBySmallZonesAndSeekPoints(@TempDir Path indexes) {
        Table table = open("pages");
        Table withoutPoints = Specimen.open(FORMAT_2, "pages", indexes, options);
        withoutPoints.createIndex(List.of(IndexSpec.on("id").withSeekPoints(false)), BuildOptions.defaults());
        assertFinds(table, "id = " + SpecimenData.lineId(1500), 1500, 1000);
        for (int seq : List.of(30, 1699, 2990, 3230, 4030)) {
            assertThat(bytesToRead(table, seq)).as("row %d", seq).isLessThan(bytesToRead(withoutPoints, seq));
        }
    }

    private static long bytesToRead(Table table, int seq) {
        Plan plan = table.snapshot().plan("id = " + SpecimenData.lineId(seq));
        // This reads the footer, which would otherwise count for only one of the tables.
        assertThat(plan.count()).isOne();
        try (Rows rows = plan.rows(List.of("seq", "line", "tags"))) {
            assertThat(rows.stream().map(row -> row.values()))
                    .containsExactly(Arrays.asList((long) seq, SpecimenData.line(seq), SpecimenData.tags(seq)));
            return rows.bytesRead();
        }
    }

    @Test
    void format2KeepsAnotherTableOutOfItsOwnersDirectory(@TempDir Path index) throws IOException {
        for (Path file : Specimen.filesIn(FORMAT_2.resolve("pages/index"))) {
            Files.copy(file, index.resolve(file.getFileName()));
        }
        Table other =
                Table.open(FORMAT_2.resolve("types/table").toString(), options.withIndexDirectory(index.toString()));
        assertThatThrownBy(other::refresh).hasMessageContaining("holds the index of " + Specimen.HOME + "pages");
        assertThat(view("pages").definitions().get(0).properties()).isEqualTo(Map.of("comment", "for lookups"));
    }

    @Test
    void format2HasAQueryLogThatIsFoundAndRead() {
        Usage usage = Specimen.open(FORMAT_2, "text", FORMAT_2, options.withQueryLog(FORMAT_2.resolve("log")))
                .usage();
        assertThat(usage.queries()).isEqualTo(Specimen.LOGGED_QUERIES.size());
        assertThat(usage.builds()).isEqualTo(usage.indexes().size());
        assertThat(requireNonNull(usage.indexes().get("s")).uses())
                .as("a query and a gate")
                .isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1/fixed.bloom", "1/scalable.bloom", "2/fixed.bloom", "2/scalable.bloom"})
    void aStoredFilterHasItsKeys(String file) {
        BloomFilter filter = BloomFilter.read(FORMATS.resolve(file));
        assertThat(LongStream.range(0, Specimen.FILTER_KEYS)).allMatch(key -> filter.mightContain(key));
        assertThat(LongStream.range(-1000, 0).filter(filter::mightContain)).hasSizeLessThan(30);
    }

    @Test
    void todaysWritersGiveTheSpecimensBytes() throws IOException {
        Map<String, List<String>> stored = contents(CURRENT);
        Map<String, List<String>> written = contents(today);
        assertThat(written.keySet()).isEqualTo(stored.keySet());
        assertThat(stored.keySet().stream()
                        .filter(name -> !requireNonNull(stored.get(name)).equals(written.get(name))))
                .as("the files that differ; CONTRIBUTING.md says how to change the format")
                .isEmpty();
    }

    /** By their names, the files that this module writes, without what depends on the clock, chance or caches. */
    private static Map<String, List<String>> contents(Path specimen) throws IOException {
        Map<String, List<String>> contents = new TreeMap<>();
        for (Path file : Specimen.filesIn(specimen)) {
            String name = specimen.relativize(file).toString().replace('\\', '/');
            if (name.contains("/table/") || name.startsWith("lake/")) {
                continue;
            }
            byte[] bytes = Files.readAllBytes(file);
            if (name.contains("/index/")) {
                eraseBlockChecksums(file.getFileName().toString(), bytes);
            }
            String content = name.startsWith("log/")
                    ? new String(bytes, UTF_8).replaceAll("(?<=[=/])-?\\d+(?=[ /,\n])", "#")
                    : HexFormat.of().formatHex(bytes);
            contents.computeIfAbsent(name.replaceFirst("[0-9a-f]{32}", "STAMP"), unused -> new ArrayList<>())
                    .add(content);
        }
        return contents;
    }

    /** They cover the file's name, which has a stamp. A block ends where its checksum, as docs/format.md has it, fits. */
    private static void eraseBlockChecksums(String name, byte[] bytes) {
        ByteBuffer file = ByteBuffer.wrap(bytes);
        for (int at = Integer.BYTES; at < bytes.length - 4 * Integer.BYTES; at += Integer.BYTES) {
            CRC32C crc = new CRC32C();
            crc.update(name.getBytes(UTF_8));
            crc.update(ByteBuffer.allocate(Long.BYTES).putLong(at).array());
            while (file.getInt(at) != (int) crc.getValue()) {
                crc.update(bytes[at++]);
            }
            file.putInt(at, 0);
        }
    }

    @Test
    void everyVersionHasASpecimen() throws IOException {
        int newest = versionOf(today.resolve("types/index"));
        assertThat(versionOf(CURRENT.resolve("types/index"))).isEqualTo(newest);
        for (int version = 1; version <= newest; version++) {
            assertThat(versionOf(FORMATS.resolve(version == 1 ? "1/index" : version + "/types/index")))
                    .isEqualTo(version);
        }
    }

    private static int versionOf(Path index) throws IOException {
        byte[] bytes = Files.readAllBytes(Specimen.filesIn(index).get(0));
        return ByteBuffer.wrap(bytes).getInt(bytes.length - 3 * Integer.BYTES);
    }

    @Test
    void everyKindOfIndexFileHasASpecimen() throws Exception {
        List<String> names = Specimen.filesIn(CURRENT).stream()
                .map(file -> file.getFileName().toString())
                .toList();
        // SavedSnapshotSpecimenTest, in the module lakes, reads this one.
        List<String> endings = new ArrayList<>(List.of("_saved.snapshot"));
        for (java.lang.reflect.Field constant : FileNames.class.getDeclaredFields()) {
            constant.setAccessible(true);
            if (constant.get(null) instanceof String text && text.startsWith(".")) {
                endings.add(text);
            }
        }
        assertThat(endings)
                .contains(".keys")
                .allSatisfy(ending -> assertThat(names).anyMatch(name -> name.endsWith(ending)));
    }

    @Test
    void everyKeySchemeAndTypeHasASpecimen() throws Exception {
        Set<Class<?>> schemes = new HashSet<>();
        Set<Type.Kind> kinds = EnumSet.of(Type.Kind.NULL); // It has no values, and so no keys.
        for (String table : TABLES) {
            IndexView view = view(table);
            for (Definition index : view.definitions()) {
                schemes.add(index.keys().scheme().getClass());
                for (ZoneMapSegment segment : view.zoneMapSegments()) {
                    Reference key = index.keys().find(segment.entries().get(0).schema(), 0);
                    (key == null ? List.<Field>of() : key.fields())
                            .forEach(field -> kinds.add(field.type().kind()));
                }
            }
        }
        assertThat(kinds).containsExactlyInAnyOrder(Type.Kind.values());
        Set<Class<?>> known = new HashSet<>();
        for (Path source : Specimen.filesIn(Path.of("src/main/java/dev/winnow/key"))) {
            String name = source.getFileName().toString().replace(".java", "");
            Class<?> type = name.equals("package-info") ? Object.class : Class.forName("dev.winnow.key." + name);
            if (KeyScheme.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
                known.add(type);
            }
        }
        assertThat(schemes).isEqualTo(known);
    }

    @Test
    void everyKindOfLogEntryHasASpecimenThatIsWrittenAsItWasRead() throws IOException {
        Set<Class<?>> kinds = new HashSet<>();
        for (Path file : Specimen.filesIn(CURRENT.resolve("log"))) {
            for (String line : Files.readAllLines(file)) {
                Entry entry = requireNonNull(Entry.parse(line), line);
                assertThat(entry.line()).isEqualTo(line);
                kinds.add(entry.getClass());
            }
        }
        assertThat(kinds).containsExactlyInAnyOrder(Entry.class.getPermittedSubclasses());
    }

    private IndexView view(String table) {
        return IndexFiles.all(new IndexStore(new LocalStorage(CURRENT.resolve(table + "/index"))), warnings::add)
                .use(view -> view);
    }

    private static void assertWhole(Table table) {
        TableStatus status = table.status();
        assertThat(status.zoneMapFiles()).isEqualTo(status.files());
        assertThat(status.indexes()).extracting(IndexStatus::filesCovered).containsOnly(status.files());
        // Hashes every stored value anew and probes for it, and finds the seek points again.
        assertThat(table.verify(true, BuildOptions.defaults())).isEmpty();
    }

    /** The lookup finds one row, and it is the Bloom index that leaves just so many rows to read. */
    private static void assertFinds(Table table, String lookup, long seq, long rowsLeft) {
        Plan plan = table.snapshot().plan(lookup);
        try (Rows rows = plan.rows(List.of("seq"))) {
            assertThat(rows.stream().map(row -> row.get(0))).as(lookup).containsExactly(seq);
        }
        assertThat(CheckedTable.stage(plan, "zone maps").rows()).as(lookup).isGreaterThan(rowsLeft);
        assertThat(CheckedTable.stage(plan, "Bloom index").rows()).as(lookup).isEqualTo(rowsLeft);
    }
}
