package dev.winnow.sql;

import static dev.winnow.sql.Sql.failure;
import static dev.winnow.sql.Sql.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadTest {
    @TempDir
    Path directory;

    private String upload(String csv, String rest) throws IOException {
        Path file = Files.writeString(directory.resolve("my rows.csv"), csv, ISO_8859_1);
        return "Tunnel upload '" + file + "' " + rest + ";";
    }

    @Test
    void rowsArriveAsTheyWereWrittenAndAreIndexed() throws IOException {
        run("CREATE TABLE cards (card STRING, n INT, day DATE) PARTITIONED BY (ds STRING);"
                + "CREATE BLOOMFILTER INDEX i ON cards FOR COLUMNS (card)");

        run(upload("007,1,2024-11-15\r\n,,\r\n\r\n\"a,\n\"\"b\",,\n\"\",2,2024/1/2\n,3,\n", "cards/ds=\"01\""));
        run(upload("ds;N;card;day;note;\n02;4;é;\\N;left out;\n", "cards -fd ';' -h true -c latin1 -ni '\\N'"));
        run(upload("x\t5\t\n", "cards/ds=03 -fd \\t"));

        assertThat(run("SELECT replace(card, '\\n', '~') AS card, n, day, ds FROM cards ORDER BY n"))
                .containsExactly(
                        "card,n,day,ds",
                        "\"a,~\"\"b\",,,01",
                        "007,1,2024-11-15,01",
                        "\"\",2,2024-01-02,01",
                        ",3,,01",
                        "é,4,,02",
                        "x,5,,03");
        assertThat(run("SHOW INDEXES ON cards").get(1)).endsWith(",3,3,ready");
    }

    @Test
    void filesAsPeopleSaveThemGiveTheSameRows() throws IOException {
        run("CREATE TABLE saved (user_id INT, name STRING)");

        run(upload("1;a,b\r\n", "saved"));
        run(upload("Users,\n\nName,User ID\n\"a,b\",1\n", "saved -h true"));
        run(upload("sep=|\nuser_id|name|\n1|a,b|\n", "saved -h true"));
        run(upload("Nr\tWho\n1\ta,b\n", "saved -h true"));
        assertThat(failure(upload("user_id,name,name\n1,a,b\n", "saved -h true")))
                .contains("Two columns");

        assertThat(run("SELECT *, count(*) AS n FROM saved GROUP BY ALL"))
                .containsExactly("user_id,name,n", "1,\"a,b\",4");
    }

    @Test
    void aFloatKeepsTheDigitsThatWereWritten() throws IOException {
        run("CREATE TABLE floats (f FLOAT, d DOUBLE)");

        for (String row : List.of("16777217,0", "1e-50,0", "0,9007199254740993", "0,1e-400")) {
            assertThat(failure(upload(row, "floats"))).contains("Line 1", "does not fit");
        }
        run(upload("0.1,0.10000000000000001\n16777216,0.0\n", "floats"));

        assertThat(run("SELECT * FROM floats ORDER BY f")).containsExactly("f,d", "0.1,0.1", "1.6777216E7,0.0");
    }

    @Test
    void aTimestampIsNotCutShort() throws IOException {
        run("CREATE TABLE moments (at TIMESTAMP)");

        run(upload("2024-11-15 13:45:00.123456000\n", "moments"));
        assertThat(failure(upload("2024-11-15 13:45:00.1234567\n", "moments"))).contains("Line 1", "six decimals");

        assertThat(run("SELECT * FROM moments")).containsExactly("at", "2024-11-15T13:45:00.123456Z");
    }

    @Test
    void aBadValueIsNamedAndNothingIsUploaded() throws IOException {
        run("CREATE TABLE prices (item VARCHAR(3), price DECIMAL(4, 2), n TINYINT, day DATE)");
        String good = "\"a\nb\",1.5,1,2024-11-15\n";

        assertThat(failure(upload(good + "a,1.234,1,\n", "prices"))).contains("Line 3, column 2 of", "1.234", "price");
        assertThat(failure(upload(good + "a,1,128,\n", "prices"))).contains("Line 3, column 3 of");
        assertThat(failure(upload(good + "a,1,1,01/02/2024\n", "prices"))).contains("Line 3, column 4 of");
        assertThat(failure(upload(good + "abcd,1,1,\n", "prices"))).contains("Line 3, column 1 of");
        assertThat(failure(upload(good + "a;1;1;\n", "prices"))).contains("Line 3 of", "-fd");
        assertThat(failure(upload(good + "\"a,1,1,\n", "prices"))).contains("Line 3 of", "quote");
        assertThat(failure(upload(good + "é,1,1,\n", "prices"))).contains("not UTF-8", "-c");
        assertThat(failure(upload("item,price,n,day\n" + good, "prices"))).contains("-h true");
        assertThat(failure(upload("a,1,1,\nitem,price,n,day\n" + good, "prices -h true")))
                .contains("Line 2", "rows above");
        assertThat(failure(upload("item,n,cost,day\n" + good, "prices -h true")))
                .contains("n is field 2");
        assertThat(failure(upload(good, "prices/ds=1"))).contains("partition column");
        assertThat(failure(upload(good, "prices -x"))).contains("-x");
        assertThat(failure("TUNNEL UPLOAD missing.csv prices")).contains("no file missing.csv");
        assertThat(run("SELECT count(*) FROM prices")).endsWith("0");
    }
}
