package dev.winnow.dist;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.s3server.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The small archive has only a part of Hadoop, so this runs each kind of command that loads some. */
class SmallArchiveTest extends ArchiveTest {
    SmallArchiveTest() {
        // JDK 17 archives no class of a jar that has a space in its path.
        super("small-winnow-", "user");
    }

    @Test
    void isUnderSixtyMegabytes() throws IOException {
        assertThat(Files.size(archive())).isLessThan(60_000_000);
    }

    @Test
    void aLookupLoadsItsClassesFromTheClassDataArchive() throws Exception {
        Tables.parquet(home.resolve("quick"));

        assertThat(bash("JAVA_OPTS=-Xlog:class+load winnow find quick 'id = 42'")
                        .lines())
                .filteredOn(line -> line.contains(" dev.winnow.parquet.") && !line.contains("$$Lambda"))
                .isNotEmpty()
                .allMatch(line -> line.endsWith("source: shared objects file"));
    }

    @Test
    void runsTheDemoAndWritesArrowAndParquet() throws Exception {
        assertThat(bash("winnow demo sample --rows 4800")).contains("find sample");

        bash("winnow find sample TRUE --limit 7 --output seven.parquet");
        assertThat(bash("winnow find seven.parquet TRUE --count")).isEqualTo("7\n");
        String trace = bash("winnow find seven.parquet TRUE --columns trace_id --format csv | tail -n 1")
                .strip();
        bash("winnow find seven.parquet TRUE --output seven.arrow");
        assertThat(Files.readString(home.resolve("seven.arrow"), ISO_8859_1)).contains("trace_id", trace);
    }

    @Test
    void indexesAndRewritesOrcInEveryCodec() throws Exception {
        Tables.orc(home.resolve("orc"));

        assertThat(indexAndCount("orc")).isEqualTo("7\n");
        bash("winnow rewrite orc filtered --bloom id");
        assertThat(bash("winnow find filtered 'id = 42' --count")).isEqualTo("7\n");
    }

    @Test
    void readsIcebergAndDelta() throws Exception {
        Tables.iceberg(home.resolve("iceberg"));
        Tables.delta(home.resolve("delta"));

        assertThat(indexAndCount("iceberg")).isEqualTo("1\n");
        assertThat(indexAndCount("delta")).isEqualTo("1\n");
    }

    @Test
    void readsS3WithHadoopsSettingsAndKeyStore() throws Exception {
        Path folder = Files.createDirectories(home.resolve("hadoop"));
        try (S3Server s3 = S3Server.inMemory("bucket")) {
            s3.put("bucket", "table/part.parquet", Files.readAllBytes(Tables.parquet(home.resolve("upload"))));
            Configuration settings = new Configuration(false);
            s3.settings().forEach(settings::set);
            settings.unset("fs.s3a.secret.key");
            settings.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, "jceks://file" + folder + "/keys.jceks");
            CredentialProvider keys =
                    CredentialProviderFactory.getProviders(settings).get(0);
            keys.createCredentialEntry("fs.s3a.secret.key", S3Server.SECRET_KEY.toCharArray());
            keys.flush();
            try (OutputStream out = Files.newOutputStream(folder.resolve("core-site.xml"))) {
                settings.writeXml(out);
            }

            assertThat(bash("""
                    export HADOOP_CONF_DIR=hadoop AWS_EC2_METADATA_DISABLED=true
                    winnow index s3://bucket/table id >&2
                    winnow find s3://bucket/table 'id = 42' --count""")).isEqualTo("1\n");
        }
    }

    @Test
    void serves() throws Exception {
        Tables.parquet(home.resolve("served"));
        String token = "sixteen-letters-or-more";
        String pid = bash("WINNOW_TOKEN=" + token + " winnow serve served --port 0 --format json >serving & echo $!");
        ProcessHandle server = ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow();
        try {
            String address = bash("until grep -m1 -o 'http://[0-9.:]*' serving; do kill -0 " + server.pid()
                            + "; sleep 0.1; done")
                    .lines()
                    .findFirst()
                    .orElseThrow();
            HttpRequest request = HttpRequest.newBuilder(
                            URI.create(address + "/api/find?table=served&predicate=id%3D42"))
                    .header("Authorization", "Bearer " + token)
                    .build();

            assertThat(HttpClient.newHttpClient()
                            .send(request, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .containsPattern("\"id\": ?42");
        } finally {
            server.destroy();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sql -e 'SELECT 1'              |                            | Spark
            rewrite a b --sort-by id       |                            | Spark
            status hdfs://127.0.0.1:1/t    |                            | Hadoop
            status a.b --catalog catalog   | type=hive                  | Hive
            status a.b --catalog=catalog   | type = glue                | Glue
            status a.b --catalog catalog   | uri=jdbc:sqlite:catalog.db | SQLite
            """)
    void saysWhatNeedsTheFullArchive(String command, String catalog, String missing) throws Exception {
        Files.writeString(home.resolve("catalog"), catalog + "\n");

        assertThat(bash("! winnow " + command + " 2>&1")).hasLineCount(1).contains(missing, "full archive");
    }

    private String indexAndCount(String table) throws Exception {
        return bash("winnow index " + table + " id >&2; winnow find " + table + " 'id = 42' --count");
    }
}
