package dev.winnow.lakes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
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
                        () -> Table.open("shop.events", TableOptions.defaults().withCatalog(Map.of("type", "glue"))))
                .hasMessageContaining("no catalog of type");
    }
}
