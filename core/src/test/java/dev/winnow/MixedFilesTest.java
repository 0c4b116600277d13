package dev.winnow;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.Data.map;
import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.DATE;
import static dev.winnow.testing.DataTypes.DOUBLE;
import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.TINYINT;
import static dev.winnow.testing.DataTypes.column;
import static dev.winnow.testing.DataTypes.decimal;
import static dev.winnow.testing.DataTypes.instant;
import static dev.winnow.testing.DataTypes.listOf;
import static dev.winnow.testing.DataTypes.structOf;
import static dev.winnow.testing.DataTypes.timestamp;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Data;
import dev.winnow.testing.DataWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables whose files differ from each other. */
@ParameterizedClass
@MethodSource("dev.winnow.testing.Haystack#writers")
class MixedFilesTest {
    @Parameter
    DataWriter writer;

    @TempDir
    Path directory;

    @Test
    void aColumnThatAFileLacksIsNullThere() {
        CheckedTable table = table(
                        Data.of(column("n", INT), column("gone", STRING)).row(0, "x"),
                        Data.of(column("country", STRING), column("n", INT))
                                .row("DE", 1)
                                .row("US", 2),
                        Data.of(column("n", INT), column("country", STRING))
                                .row(3, "AT")
                                .row(4, "ZA"))
                .index("country", "gone")
                .finds("TRUE", "country", list(null, "DE", "US", "AT", "ZA"))
                .finds("country = 'US'", 2)
                .opens("country = 'US'", 1)
                .finds("country IS NULL", 0)
                .finds("country <> 'US'", 1, 3, 4)
                .finds("NOT country <=> 'US'", 0, 1, 3, 4)
                .finds("gone = 'x' OR country = 'AT'", 0, 3);
        assertThat(table.table().snapshot().columns()).extracting(Column::name).containsExactly("n", "gone", "country");
    }

    @Test
    void eachEndOfARangeMeansWhatItDoesAlone() {
        table(
                        Data.of(column("n", INT), column("c", BIGINT))
                                .row(0, 10)
                                .row(1, 4),
                        Data.of(column("n", INT), column("c", STRING)).row(2, "a"))
                .finds("c >= '5'", 0, 2)
                .finds("c < 'x'", 0, 1, 2)
                .finds("c >= '5' AND c < 'x'", 0, 2);
    }

    @Test
    void foldersMayHoldAnyDouble() {
        List<String> values = List.of("-Infinity", "1.0E-50", "1.0E300", "1.5", "Infinity", "NaN");
        for (int n = 0; n < values.size(); n++) {
            writer.write(
                    directory.resolve("p=" + values.get(n) + "/a"),
                    Data.of(column("n", INT)).row(n));
        }
        new CheckedTable(directory)
                .finds("p > 0", 1, 2, 3, 4, 5)
                .finds("p < 1", 0, 1)
                .finds("p <> 1.5", 0, 1, 2, 4, 5)
                .finds("p = 1e300", 2);
    }

    @Test
    void structsGainFieldsAndChangeTheirCase() {
        table(
                        Data.numbered("user", structOf(column("id", INT)), List.of(map("id", 1))),
                        Data.numbered(
                                "USER",
                                structOf(column("name", STRING), column("ID", BIGINT)),
                                List.of(map("name", "Ada", "ID", 2))))
                .index("user.id", "user.name")
                .finds("user.id = 2", "user", List.of(map("id", 2, "name", "Ada")))
                .finds("user.name IS NULL", "user", List.of(map("id", 1, "name", null)))
                .opens("user.name = 'Ada'", 1);
    }

    @Test
    void oneProbeServesEveryWidth() {
        LocalDateTime noon = LocalDateTime.parse("2024-11-15T12:00");
        Data narrow = Data.of(column("n", TINYINT), column("price", decimal(5, 1)), column("at", timestamp(3)))
                .row(0, new BigDecimal("1.5"), noon)
                .row(3, new BigDecimal("9999.9"), noon.plusDays(2));
        Data wide = Data.of(column("n", BIGINT), column("price", decimal(20, 3)), column("at", timestamp(6)))
                .row(1, new BigDecimal("1.500"), noon)
                .row(2, new BigDecimal("1.501"), noon.plusNanos(1000))
                .row(4, new BigDecimal("1e16"), noon.plusDays(1));
        CheckedTable table = table(narrow, wide)
                .index("n", "price", "at")
                .finds("price = 1.5", 0, 1)
                .finds("price > 1.5", 3, 2, 4)
                .finds("at = '2024-11-15 12:00'", 0, 1)
                .opens("n = 3", 1)
                .opens("price = 9999.9", 1)
                .opens("price = 1.501", 1)
                .opens("at = '2024-11-16 12:00'", 1);
        try (Rows rows = table.plan("n = 0").rows()) {
            assertThat(rows.columns()).extracting(Column::type).containsExactly("BIGINT", "DECIMAL(20,3)", "TIMESTAMP");
            assertThat(rows.iterator().next().values()).containsExactly(0L, new BigDecimal("1.500"), noon);
        }
    }

    @Test
    void valuesComeOutInTheWidestKind() {
        Instant noon = Instant.parse("2024-11-15T12:00:00Z");
        Data early = Data.of(column("n", INT), column("size", INT), column("day", DATE), column("at", timestamp(6)))
                .row(0, 2, LocalDate.of(2024, 11, 15), LocalDateTime.parse("2024-11-15T13:00"));
        Data late = Data.of(
                        column("n", INT), column("size", DOUBLE), column("day", timestamp(6)), column("at", instant(6)))
                .row(1, 2.0, LocalDateTime.parse("2024-11-15T00:00"), noon)
                .row(2, 2.5, LocalDateTime.parse("2024-11-15T00:01"), noon.plusSeconds(3600));
        TableOptions berlin = TableOptions.defaults().withTimeZone(ZoneId.of("Europe/Berlin"));
        new CheckedTable(writer.writeParts(directory, List.of(early, late)), berlin)
                .index("size", "day", "at", "size,day,at")
                .finds("size IN (2, 2.5)", "size", List.of(2.0, 2.0, 2.5))
                .opens("size = 2.5", 1)
                .finds("day = '2024-11-15'", "day", Collections.nCopies(2, LocalDateTime.parse("2024-11-15T00:00")))
                .finds("at = '2024-11-15 13:00'", "at", List.of(noon, noon))
                .finds("size = 2 AND day = '2024-11-15' AND at = '2024-11-15T12:00Z'", 0, 1)
                .finds("at > '2024-11-15T12:00Z'", 2);
    }

    @Test
    void aColumnOfClashingTypesDoesNotBlockTheOthers() {
        table(
                        Data.numbered("x", STRING, List.of("a")),
                        Data.numbered("x", structOf(column("id", INT)), list(null, map("id", 1))))
                .index("n")
                .finds("TRUE", "x", list("a", null, map("id", 1)))
                .finds("x IS NULL", 0)
                .opens("n = 1", 1)
                .finds("x = 'a'", 0)
                .finds("x.id = 1", 1);
    }

    @Test
    void aLiteralNeedsToSuitOnlySomeFiles() {
        table(
                        Data.of(column("n", INT), column("c", DOUBLE)).row(0, null),
                        Data.of(column("n", INT), column("c", BIGINT)).row(1, 5).row(2, 9_007_199_254_740_993L),
                        Data.of(column("n", INT), column("c", STRING))
                                .row(3, "x")
                                .row(4, "5"))
                .index("c")
                .finds("TRUE", "c", list(null, 5, 9_007_199_254_740_993L, "x", "5"))
                .finds("c = 'x'", 3)
                .opens("c = 'x'", 1)
                .finds("c = 5", 1, 4)
                .finds("c IN ('5', 'x')", 1, 3, 4)
                .finds("c <> 'x'", 1, 2, 4)
                .finds("c LIKE '9%'", 2)
                .finds("c < 'a'", 1, 2, 4)
                .refuses("c > 1", "single quotes");
    }

    @Test
    void aNumberIsNotRoundedToTheWidestType() {
        table(Data.numbered("x", BIGINT, List.of(2L, 9_007_199_254_740_993L)), Data.numbered("x", DOUBLE, List.of(0.5)))
                .finds("TRUE", "x", List.of(2.0, 9_007_199_254_740_993L, 0.5));
    }

    @Test
    void foldersOfTimesAreComparedByValue() {
        List<String> folders = List.of(
                "at=2024-11-15 10%3A30%3A00.000000000/clock=10%3A30%3A00.000000",
                "at=2024-11-15 10%3A30%3A00/clock=10%3A30%3A00",
                "at=2024-11-15 10%3A30%3A00.0/clock=09%3A00%3A00.5",
                "at=2024-11-15%2011%3A30%3A00.000000%2B0100/clock=23%3A00%3A00",
                "at=2024-11-16T00%3A00%3A00Z/clock=__HIVE_DEFAULT_PARTITION__");
        for (int n = 0; n < folders.size(); n++) {
            writer.write(
                    directory.resolve(folders.get(n)).resolve("000000_0"),
                    numbers().row(n));
        }
        new CheckedTable(directory)
                .index("n")
                .finds("at = '2024-11-15 10:30:00'", 2, 0, 1, 3)
                .finds("at IN ('2024-11-15T10:30', 'x')", 2, 0, 1, 3)
                .finds("at = TIMESTAMP '2024-11-15 10:30'", 2, 0, 1, 3)
                .finds("at = '2024-11-15 10:30Z'", 2, 0, 1, 3)
                .finds("at > '2024-11-15 10:30:00'", 4)
                .finds("at = '2024-11-16'", 4)
                .finds("at LIKE '%Z'", 4)
                .finds("clock = '10:30'", 0, 1)
                .finds("clock BETWEEN '9:00' AND '10:00'", 2)
                .finds("clock > TIME '10:30'", 3);
    }

    @Test
    void namesMayHaveDotsAndSpaces() {
        Data data = Data.of(column("order id", INT), column("a.b", INT), column("a", structOf(column("b", INT))))
                .rows(4, n -> list(n, 10 + n, map("b", 13 - n)));
        table(data.split(2).toArray(Data[]::new))
                .index("order id", "\"a.b\"", "a.b")
                .finds("\"a.b\" = 10", "order id", List.of(0))
                .finds("a.b = 10", "order id", List.of(3))
                .finds("`ORDER ID` = 1", "`a.b`", List.of(11));
    }

    @Test
    void partitionValuesAreUnescapedAndTyped() {
        List<String> folders = List.of(
                "day=2024-11-15/month=01/city=New York",
                "day=2024-11-15/month=01/city=a%2Fb%3Dc%25+d",
                "day=2024-11-16/month=12/city=__HIVE_DEFAULT_PARTITION__",
                "day=__HIVE_DEFAULT_PARTITION__/month=12/city=Oslo");
        for (int n = 0; n < folders.size(); n++) {
            writer.write(
                    directory.resolve(folders.get(n)).resolve("000000_0"),
                    numbers().row(n));
        }
        new CheckedTable(directory)
                .index("n")
                .finds("TRUE", "city", list("New York", "a/b=c%+d", null, "Oslo"))
                .finds("city = 'a/b=c%+d'", 1)
                .opens("city = 'a/b=c%+d'", 1)
                .finds("city IS NULL", 2)
                .finds("city <> 'Oslo'", 0, 1)
                .finds("day > '2024-11-15'", "day", List.of(LocalDate.of(2024, 11, 16)))
                .opens("day > '2024-11-15' OR n = 0", 2)
                .finds("month = 1", "month", List.of("01", "01"))
                .finds("month = '01' AND n > 0", 1);
    }

    @Test
    void eachLiteralSaysHowFoldersAreReadWhateverStandsBesideIt() {
        writer.write(directory.resolve("month=01/code=7/a"), numbers().row(0));
        writer.write(directory.resolve("month=02/code=x/a"), numbers().row(1));
        writer.write(directory.resolve("month=null/code=x/a"), numbers().row(2));
        new CheckedTable(directory)
                .finds("month IS NULL")
                .finds("month IS NULL OR month = 1", 0)
                .finds("month IS NOT NULL AND NOT month <=> 1", 1, 2)
                .refuses("code = 7", "code with 7, since one of its folders has the value 'x'");
    }

    @Test
    void aTestForNullBesideANumberStillJudgesTheJsonText() {
        table(Data.numbered("s", STRING, List.of("{\"a\": 1}", "{\"a\": \"x\"}", "{}", "{\"a\": 2}")))
                .finds("get_json_object(s, '$.a') IS NULL OR get_json_object(s, '$.a') = 1", 0, 2)
                .finds("get_json_object(s, '$.a') IS NOT NULL AND NOT get_json_object(s, '$.a') <=> 1", 1, 3);
    }

    @Test
    void escapesThatSpellNoTextStayAsTheyAre() {
        writer.write(directory.resolve("city=caf%E8/a"), numbers().row(0));
        writer.write(directory.resolve("city=caf%E9/a"), numbers().row(1));
        writer.write(directory.resolve("city=caf%EF%BF%BD/a"), numbers().row(2));
        new CheckedTable(directory)
                .finds("TRUE", "city", List.of("caf%E8", "caf%E9", "caf\uFFFD"))
                .finds("city = 'caf%E9'", 1);
    }

    @Test
    void aGateRulesOutNoKeyOfAFileThatHasOneValueInPlaceOfAList() {
        CheckedTable table = table(
                        Data.numbered("x", listOf(INT), List.of(list(1))), Data.numbered("x", INT, List.of(2)))
                .index("x");
        assertThat(table.table().snapshot().gate("x").mightContain(2)).isTrue();
    }

    @Test
    void aFoldersValueWinsOverAStoredOne() {
        writer.write(
                directory.resolve("a"),
                Data.of(column("n", INT), column("p", BIGINT)).row(0, 7));
        writer.write(
                directory.resolve("p=1/a"),
                Data.of(column("n", INT), column("p", BIGINT)).row(1, 7));
        writer.write(directory.resolve("p=2/a"), numbers().row(2));
        new CheckedTable(directory)
                .index("n")
                .finds("TRUE", "p", List.of(7, 1, 2))
                .finds("p = 7", 0)
                .finds("p = 1", 1)
                .finds("p > 1", 0, 2)
                .finds("p IS NULL");
    }

    @Test
    void emptyFilesHoldNoRows() throws IOException {
        Files.createFile(directory.resolve("no-bytes" + writer.extension()));
        table(numbers(), numbers().row(1).row(2), numbers())
                .index("n")
                .findsEachInOrder("n", List.of(1, 2))
                .finds("n IS NULL")
                .opens("n = 1", 1);
    }

    private static Data numbers() {
        return Data.of(column("n", INT));
    }

    private CheckedTable table(Data... parts) {
        return new CheckedTable(writer.writeParts(directory, List.of(parts)));
    }
}
