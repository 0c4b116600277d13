package dev.winnow.lakes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.WinnowException;
import dev.winnow.docs.Terminal;
import dev.winnow.s3server.S3Server;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
    private static final String FIVE = "name = '" + IcebergWriter.name(5) + "'";

    @TempDir
    static Path directory;

    private static LoopbackCatalog lake;

    @BeforeAll
    static void start() throws Exception {
        lake = new LoopbackCatalog(directory);
        lake.events.append(0, 100);
        lake.events.append(100, 200);
        lake.upload();
    }

    @AfterEach
    void vendTheRightCredentials() {
        lake.vendedInstead = Map.of();
    }

    @AfterAll
    static void stop() {
        lake.close();
    }

    private static TableOptions rest(String token) {
        return TableOptions.defaults()
                .withIndexRoot(directory.resolve("indexes").toString())
                .withCatalog(Map.of("type", "rest", "uri", lake.restUri(), "token", token));
    }

    @Test
    void restVendsTheCredentialsAndIsOnlyRead() throws IOException {
        Table table = Table.open("shop.events", rest(LoopbackCatalog.TOKEN));
        table.createIndex("name");
        assertThat(directory.resolve("indexes/lake/warehouse/shop/events")).isNotEmptyDirectory();
        assertThat(table.snapshot().plan(FIVE).files()).hasSize(1);
        assertThat(table.snapshot()).isSameAs(table.snapshot());

        lake.events.deleteEqual(List.of("id"), 6, 150);
        lake.events.append(200, 210);
        lake.upload();
        assertThat(IcebergWriter.rows(table, "true")).hasSize(208).isEqualTo(lake.events.rows());
        assertThat(table.refresh().filesIndexed()).isEqualTo(1);
        assertThat(lake.requests).containsOnly("GET");
    }

    @Test
    void jdbcAndAMetadataFileOnS3ShareTheIndex() throws IOException {
        Table table = Table.open("shop.events", TableOptions.defaults().withCatalog(lake.jdbcProperties()));
        table.createIndex("name");
        assertThat(IcebergWriter.rows(table, "true")).isEqualTo(lake.events.rows());

        TableOptions direct = TableOptions.defaults();
        for (Map.Entry<String, String> setting : lake.store.settings().entrySet()) {
            direct = direct.withSetting(setting.getKey(), setting.getValue());
        }
        String newest = lake.store.keys("lake", "warehouse/shop/events/metadata/").stream()
                .filter(key -> key.endsWith(".metadata.json"))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Table byFile = Table.open("s3a://lake/" + newest, direct);
        assertThat(byFile.refresh().filesIndexed()).isZero();
        assertThat(byFile.snapshot().plan(FIVE).files()).hasSize(1);
    }

    @Test
    void anOpenTableFollowsItsNameToATableThatIsMadeAgain() throws IOException {
        lake.createAnew("again").append(0, 10);
        lake.upload();
        Table table = Table.open("shop.again", TableOptions.defaults().withCatalog(lake.jdbcProperties()));
        assertThat(IcebergWriter.rows(table, "true")).hasSize(10);

        IcebergWriter second = lake.createAnew("again");
        second.append(20, 25);
        lake.upload();
        assertThat(IcebergWriter.rows(table, "true")).hasSize(5).isEqualTo(second.rows());
    }

    @Test
    void failuresShowNoSecret() {
        assertThatThrownBy(() -> Table.open("shop.events", rest("mistyped-token")))
                .hasMessageContaining("Not authorized")
                .hasMessageNotContaining("mistyped-token")
                .hasNoCause();
        assertThatThrownBy(() -> Table.open(
                        "shop.events",
                        TableOptions.defaults()
                                .withCatalog(Map.of("type", "jdbc", "uri", "jdbc:none:db?password=hunter2"))))
                .hasMessageContaining("No suitable driver")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> Table.open("shop.other", rest(LoopbackCatalog.TOKEN)))
                .hasMessageContaining("no Iceberg table");
        assertThatThrownBy(
                        () -> Table.open("shop.events", TableOptions.defaults().withCatalog(Map.of("type", "nessie"))))
                .hasMessageContaining("no catalog of type");
        assertThatThrownBy(
                        () -> Table.open("shop.events", TableOptions.defaults().withCatalog(Map.of("type", "hive"))))
                .hasMessageContaining("thrift://");
    }

    @Test
    void credentialsThatHaveExpiredAreFetchedAgain() throws IOException {
        lake.vendedInstead = Map.of("s3.session-token-expires-at-ms", "1");
        Table table = Table.open("shop.events", rest(LoopbackCatalog.TOKEN));
        assertThat(IcebergWriter.rows(table, FIVE)).hasSize(1);
        lake.vendedInstead = Map.of("s3.session-token-expires-at-ms", "1", "s3.secret-access-key", "revoked");
        assertThatThrownBy(() -> IcebergWriter.rows(table, FIVE)).isInstanceOf(WinnowException.class);
        lake.vendedInstead = Map.of();
        assertThat(IcebergWriter.rows(table, FIVE)).hasSize(1);
    }

    @Test
    void noSecretIsPrintedOrStored(@TempDir Path home) throws Exception {
        Files.writeString(home.resolve("lake.properties"), "type=rest\nuri=" + lake.restUri() + "\ntoken=${env:TOKEN}");
        Terminal terminal = new Terminal(home);
        terminal.set("TOKEN", LoopbackCatalog.TOKEN);
        terminal.set("WINNOW_TRACE", 1);
        terminal.set("WINNOW_LOG", home.resolve("log"));
        terminal.set("WINNOW_INDEX_ROOT", home.resolve("indexes"));
        terminal.run("winnow index shop.events name --catalog lake.properties >indexed 2>&1");
        lake.vendedInstead = Map.of("s3.secret-access-key", "wrong-secret", "s3.session-token", "wrong-session");
        terminal.run("! winnow find shop.events 'id = 5' --catalog lake.properties >refused 2>&1");
        assertThat(home.resolve("refused"))
                .content()
                .startsWith("winnow: Cannot")
                .contains("s3://lake/");
        assertThat(home.resolve("log")).isNotEmptyDirectory();
        for (File file : FileUtils.listFiles(home.toFile(), null, true)) {
            assertThat(Files.readString(file.toPath(), StandardCharsets.ISO_8859_1))
                    .as(file.getName())
                    .doesNotContain(LoopbackCatalog.TOKEN, S3Server.SECRET_KEY, "wrong-secret", "wrong-session");
        }
    }
}
