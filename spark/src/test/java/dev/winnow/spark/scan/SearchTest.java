package dev.winnow.spark.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Table;
import dev.winnow.spark.SparkTestBase;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Searches inside strings give Spark's own rows, and skip files. */
class SearchTest extends ScanTestBase {
    private static final List<String> WORDS = List.of(
            "İstanbul",
            "ISPARTA",
            "ılık",
            "Straße",
            "GROẞ",
            "ΟΔΟΣ",
            "Σίσυφος",
            "\u212Aelvin",
            "ſtop",
            "ﬁle",
            "ǅungla",
            "ŉa",
            "ΐota",
            "cafe\u0301",
            "i\u0307x",
            "Привет",
            "用户登录失败",
            "हिन्दी",
            "𐐀𐐨",
            "\uFFFD",
            "10.1.2.3",
            "50%",
            "a_b",
            "c:\\tmp",
            "\uA7CBa",
            "\t",
            "\u00A0");

    private static final List<String> DOCUMENTS = List.of(
            "{\"a\":1.50}",
            "{\"a\":1e2}",
            "{\"a\":-0}",
            "{\"a\":2e7}",
            "{\"a\":12345678.90}",
            "{\"a\":1e999}",
            "{\"a\":12345678901234567890}",
            "{\"a\":\" 7 \"}",
            "{\"a\":7.9}",
            "{\"a\":7}",
            "{\"a\":true}",
            "{\"a\":[1, 2.0]}",
            "{\"a\":{\"b\" : 1e1}}",
            "{\"\\u0061\":\"\\u0041b\"}",
            "{\"a\":\"x1\",\"a\":\"x2\"}",
            "{\"a\":null,\"a\":\"x3\"}",
            "{'a':'x4'}",
            "{\"a\":\"x5\"} x",
            "{\"a\":\"x6\",\"b\":\"cut",
            "{\"a\":\"x\n7\"}",
            "{\"a\":\"x\\ud83d\"}",
            "{\"a\":[null]}",
            "[{\"a\":\"x8\"}]",
            "{\"A\":\"x9\"}",
            "plain",
            "");

    private final Random random = new Random(17);

    private static String literal(byte[] text) {
        return "CAST(X'" + HexFormat.of().formatHex(text) + "' AS STRING)";
    }

    private static String literal(String text) {
        return literal(text.getBytes(UTF_8));
    }

    /** Each value is in a file of its own. */
    private void write(List<String> literals) {
        spark.sql("SELECT posexplode(array(" + String.join(", ", literals) + ")) AS (n, s)")
                .coalesce(1)
                .write()
                .option("maxRecordsPerFile", 1)
                .parquet(table().toString());
        view("parquet");
    }

    /** What Spark itself makes of each row. */
    private List<byte[]> images(String function) {
        configure(false, false);
        return sql("SELECT CAST(" + function + " AS BINARY) FROM t WHERE " + function + " IS NOT NULL ORDER BY n")
                .stream()
                .map(row -> (byte[]) row.get(0))
                .toList();
    }

    /** Asks for half of the rows at a time, so that each is sought once and each query can skip files. */
    private void findsEach(String function, Function<byte[], String> test, int mostFiles) {
        List<byte[]> images = images(function);
        for (int half = 0; half < 2; half++) {
            int parity = half;
            String filter = IntStream.range(0, images.size())
                    .filter(i -> i % 2 == parity)
                    .mapToObj(i -> test.apply(images.get(i)).replace("@", function))
                    .collect(Collectors.joining(" OR "));
            Outcome outcome = check("SELECT * FROM t WHERE " + filter);
            assertThat(outcome.rows()).as(filter).hasSizeGreaterThan(images.size() / 4);
            assertThat(outcome.filesRead())
                    .as("%s: %s", filter, outcome.scan().notes())
                    .isLessThanOrEqualTo(mostFiles);
        }
    }

    /** The text, less a few characters at each end. */
    private String inside(byte[] image) {
        String text = new String(image, UTF_8);
        return text.substring(
                text.offsetByCodePoints(0, random.nextInt(3)),
                text.offsetByCodePoints(text.length(), -random.nextInt(3)));
    }

    @Test
    void awkwardText() {
        List<String> values = new ArrayList<>();
        for (String word : WORDS) {
            values.add(literal(word + " Id" + (100_000 + random.nextInt(900_000)) + " "
                    + WORDS.get(random.nextInt(WORDS.size())) + " "));
        }
        values.add("concat(" + literal(new byte[] {'B', 'a', 'd', (byte) 0xE9}) + ", ' Id000001 end')");
        write(values);
        int most = values.size() / 2 + 2;
        index("lower(trim(s))");
        for (String function : List.of("lower(s)", "upper(trim(s))")) {
            // No index is probed for a literal that is not UTF-8.
            findsEach(function, image -> "@ = " + literal(new String(image, UTF_8)), most);
        }
        index("ngrams(s)");
        findsEach("upper(s)", image -> "contains(@, " + literal(inside(image)) + ")", most);
        findsEach(
                "s",
                image -> "@ ILIKE "
                        + literal("%"
                                + inside(image)
                                        .toUpperCase(Locale.ROOT)
                                        .replaceAll("[\\\\%_]", "\\\\$0")
                                        .replace(" ID", "_ID")
                                + "%"),
                most);
        findsEach(
                "s",
                image -> "@ RLIKE "
                        + literal("(?iu)"
                                + inside(image).replaceAll("[\\\\.]", "\\\\$0").replace(" Id", "\\s+(id|key)")),
                most);
    }

    @Test
    void oddJson() {
        write(DOCUMENTS.stream().map(SearchTest::literal).toList());
        index("get_json_object(s, '$.a')", "get_json_object(s, '$.a[0]')");
        findsEach("get_json_object(s, '$.a')", image -> "@ = " + literal(image), DOCUMENTS.size() - 3);
        where("get_json_object(s, '$.a[0]') IN ('null', '1')", 2);
        set("spark.sql.ansi.enabled=false");
        where("get_json_object(s, '$.a') = 7", 3);
    }

    @Test
    void fieldsOfFromJson() {
        List<String> documents = new ArrayList<>(DOCUMENTS);
        documents.addAll(List.of(
                "{\"o\":{\"n\":\"bad\",\"a\":\"y1\",\"o\":{\"n\":5}}}",
                "{\"o\":{\"n\":5}}",
                "{\"a\":{\"n\":[" + "1".repeat(1001) + "],\"a\":\"y2\"}}"));
        write(documents.stream().map(SearchTest::literal).toList());
        index("get_json_object(s, '$.a')", "get_json_object(s, '$.o.n')");
        findsEach("from_json(s, 'a STRING, b ARRAY<INT>').a", image -> "@ = " + literal(image), documents.size() - 3);
        assertThat(where("from_json(s, 'a INT').a = 7", 1).filesRead()).isLessThan(documents.size() - 3);
        String nested = "from_json(s, 'o STRUCT<n: BIGINT>').o.n = 5";
        assertThat(where(nested, 1).filesRead()).isLessThan(documents.size() / 2);
        // Spark then takes the inner object for the outer one.
        set("spark.sql.json.enablePartialResults=false");
        assertThat(where(nested, 2).filesRead()).isEqualTo(documents.size());
        assertThat(where("from_json(s, 'a INT', map('allowComments', 'true')).a = 7", 1)
                        .filesRead())
                .isEqualTo(documents.size());
    }

    @Test
    @Tag(SparkTestBase.EVERY_LINE)
    void unchangedSqlPrunes() {
        spark.sql("""
                SELECT id, concat('User', hash(id), '@Example.com') AS email, concat('from /10.0.', id DIV 256, '.', id % 256, ':443 req=', md5(string(id))) AS message,
                       to_json(named_struct('order', named_struct('id', abs(hash(id))))) AS body FROM range(0, 4000, 1, 8)""").write().option("path", table().toString()).saveAsTable("searched");
        sql(
                "CREATE BLOOMFILTER INDEX i ON searched FOR COLUMNS (lower(email), tokens(`message`), \"ngrams(message)\", get_json_object(body, '$.order.id'))");
        assertThat(sql("SHOW INDEXES ON searched"))
                .extracting(row -> row.getString(3))
                .contains("lower(email)", "get_json_object(body, '$.order.id')");
        assertThatThrownBy(() -> sql("CREATE BLOOMFILTER INDEX j ON searched FOR COLUMNS (lower(id))"))
                .hasMessageContaining("needs a string");
        view("parquet");
        for (String filter : List.of(
                "message LIKE concat('%', substr(md5('777'), 5, 12), '%')",
                "message ILIKE concat('%REQ=', upper(md5('777')))",
                "message LIKE ANY ('%/10.0.3.9:%', '%no such text%')",
                "message RLIKE '/10\\\\.0\\\\.3\\\\.9:[0-9]+'",
                "has_token(message, '10.0.3.9')",
                "startswith(message, 'from /10.0.3.9:')",
                "email ILIKE concat('user', hash(777L), '@example.COM')",
                "get_json_object(body, '$.order.id') = abs(hash(777L))")) {
            assertThat(where(filter, 1).filesRead()).as(filter).isOne();
        }
        where("NOT has_token(message, '10.0.3.9') AND lower(email) <> 'x' AND message NOT LIKE '%10.0.3.8:%'", 3998);
        Outcome join = check(
                "SELECT * FROM t JOIN VALUES (concat('user', hash(777L), '@example.com')), ('x') AS v(e) ON lower(email) = e");
        assertThat(join.rows()).hasSize(1);
        assertThat(join.filesRead()).isOne();
        sql("DROP TABLE searched");
    }

    @Test
    void aCollationPrunesNothing() {
        write(List.of("'Needle in a haystack'", "'other'"));
        index("ngrams(s)", "lower(s)");
        assertThat(where("contains(s COLLATE UNICODE_CI_AI, 'néédle')", 1).filesRead())
                .isEqualTo(2);
        assertThat(where("lower(s) = 'néedle in a haystack' COLLATE UNICODE_CI_AI", 1)
                        .filesRead())
                .isEqualTo(2);
    }

    @Test
    void variantPathsPruneShreddedOrNot() {
        for (String way : List.of("shredded", "plain", "unmarked")) {
            set(
                    "spark.sql.variant.writeShredding.enabled=" + way.equals("shredded"),
                    "spark.sql.parquet.variant.annotateLogicalType.enabled=" + !way.equals("unmarked"));
            spark.sql(
                            "SELECT id, parse_json(concat('{\"id\":', IF(id % 100 = 77 AND id > 300, concat('\"s', id, '\"'), string(id * 7 % 400)), ',\"way\":\""
                                    + way + "\"}')) AS v, -id AS last FROM range(0, 400, 1, 4)")
                    .write()
                    .mode("append")
                    .parquet(table().toString());
        }
        append(
                "parquet",
                "SELECT -1L AS id, to_variant_object(named_struct('id', TIMESTAMP '2024-11-15 10:30:00')) AS v, 1L AS last");
        view("parquet");
        index("variant_get(v, '$.id')");
        assertThat(Table.open(table())
                        .snapshot()
                        .plan("variant_get(v, '$.way') = 'unmarked'")
                        .count())
                .isEqualTo(400);
        for (boolean pushed : List.of(true, false)) {
            set("spark.sql.variant.pushVariantIntoScan=" + pushed);
            assertThat(where("variant_get(v, '$.id', 'string') = '14'", 3).filesRead())
                    .isEqualTo(4);
            assertThat(where("variant_get(v, '$.id', 'string') = 's377'", 3).filesRead())
                    .isEqualTo(4);
            assertThat(where("try_variant_get(v, '$.id', 'bigint') = 14", 3).filesRead())
                    .isEqualTo(7);
            where("variant_get(v, '$.id', 'string') = '2024-11-15 10:30:00'", 1);
        }
    }
}
