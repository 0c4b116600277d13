package dev.winnow.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.IndexStatus;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.spi.Storages;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexRootTest {
    @Test
    void aRootKeepsEachIndexAtItsTablesPath(@TempDir Path directory) throws IOException {
        Orders orders = new Orders(directory.resolve("orders"), 100);
        orders.write("data/a.parquet", 0);
        Path root = directory.resolve("indexes");
        TableOptions options = TableOptions.defaults().withIndexRoot(root.toString());
        Path data = orders.root.resolve("data");
        Table.open(data + "/../data/", options).createIndex("id");
        Table.open(data.resolve("a.parquet").toString(), options).createIndex("id");

        assertThat(data.resolve("_winnow")).doesNotExist();
        TableOptions direct = TableOptions.defaults()
                .withIndexDirectory(
                        root.resolve(Storages.underRoot("", data.toString())).toString());
        assertThat(Table.open(data.toString(), direct).status().indexes())
                .singleElement()
                .returns(1L, IndexStatus::filesCovered);
        assertThat(Table.open(data.toString(), options).dropAll()).containsExactly("id");
        assertThat(Table.open(data.resolve("a.parquet").toString(), options)
                        .status()
                        .indexes())
                .hasSize(1);
        assertThatThrownBy(() -> Table.open(data.toString(), options.asOf("3")))
                .hasMessageContaining("has no snapshots");
    }
}
