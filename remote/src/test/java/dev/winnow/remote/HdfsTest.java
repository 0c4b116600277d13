package dev.winnow.remote;

import static dev.winnow.remote.Samples.byId;
import static dev.winnow.remote.Samples.read;
import static dev.winnow.remote.Samples.row;
import static dev.winnow.remote.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Plan;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.spi.Storages;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.source.TableSource;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HdfsTest extends StoreContract {
    /** By default a client tries a stopped server for a quarter of a minute. */
    private static final Map<String, String> IMPATIENT = Map.of(
            "ipc.client.connect.max.retries", "0",
            "dfs.client.retry.window.base", "1",
            "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10",
            "dfs.replication", "1");

    private static MiniDFSCluster cluster;
    private static DistributedFileSystem hdfs;

    @BeforeAll
    static void start(@TempDir java.nio.file.Path directory) throws IOException {
        cluster = newCluster(directory);
        hdfs = cluster.getFileSystem();
    }

    static MiniDFSCluster newCluster(java.nio.file.Path directory) throws IOException {
        Configuration configuration = new Configuration();
        IMPATIENT.forEach(configuration::set);
        configuration.set("dfs.datanode.hostname", "127.0.0.1");
        MiniDFSCluster started = new MiniDFSCluster.Builder(configuration, directory.toFile()).build();
        started.waitActive();
        return started;
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Override
    String location(String path) {
        return hdfs.getUri() + "/" + path;
    }

    @Override
    Map<String, String> settings() {
        return IMPATIENT;
    }

    @Override
    void put(String path, byte[] bytes) throws IOException {
        Path draft = new Path("/drafts/" + UUID.randomUUID());
        try (OutputStream out = hdfs.create(draft)) {
            out.write(bytes);
        }
        hdfs.mkdirs(new Path("/" + path).getParent());
        hdfs.rename(draft, new Path("/" + path), Options.Rename.OVERWRITE);
    }

    @Override
    void delete(String path) throws IOException {
        hdfs.delete(new Path("/" + path), false);
    }

    @Override
    List<String> files(String folder) throws IOException {
        List<String> paths = new ArrayList<>();
        for (RemoteIterator<LocatedFileStatus> all = hdfs.listFiles(new Path("/" + folder), true); all.hasNext(); ) {
            paths.add(all.next().getPath().toUri().getPath().substring(folder.length() + 2));
        }
        return paths;
    }

    @Test
    void keepsTheIndexAsPrivateAsTheData() throws IOException {
        put(table + "/a", Samples.DUCKDB.file(0, 10));
        hdfs.setPermission(new Path("/" + table + "/a"), new FsPermission("640"));
        open().createIndex("id");
        assertThat(hdfs.listStatus(new Path("/" + table + "/_winnow")))
                .extracting(FileStatus::getPermission)
                .containsOnly(new FsPermission("640"));
    }

    @Test
    void aPrivateFolderGuardsTheIndexOfFilesThatWereNotListed() throws IOException {
        byte[] bytes = Samples.DUCKDB.file(0, 10);
        put(table + "/a/b/c", bytes);
        Path root = hdfs.makeQualified(new Path("/" + table));
        Path index = new Path(root, "_winnow");
        hdfs.setPermission(new Path(root, "a"), new FsPermission("700"));
        TableSource named = new FileListSource(Storages.hadoop(hdfs, root), Map.of("a/b/c", (long) bytes.length));
        Table.open(named, Storages.hadoop(hdfs, index), TableOptions.defaults()).createIndex("id");
        assertThat(hdfs.listStatus(index)).extracting(FileStatus::getPermission).containsOnly(new FsPermission("600"));
    }

    @Test
    void tellsFilesOfOneSizeAndTimeApartByTheirIds() throws IOException {
        byte[] bytes = Samples.DUCKDB.file(0, 10);
        for (String day : List.of("/day=1/a", "/day=2/a")) {
            put(table + day, bytes);
            hdfs.setTimes(new Path("/" + table + day), 1_700_000_000_123L, -1);
        }
        open().createIndex("id");
        assertThat(open().refresh().filesIndexed()).isZero();

        hdfs.delete(new Path("/" + table + "/day=1"), true);
        hdfs.rename(new Path("/" + table + "/day=2"), new Path("/" + table + "/day=1"));
        assertThat(open().status().indexes().get(0).filesCovered()).isZero();
        assertThat(open().refresh().filesIndexed()).isOne();
    }

    @Test
    void keepsTheSettingsOfTwoTablesApart() throws IOException {
        for (long blockSize : List.of(2L << 20, 4L << 20)) {
            String folder = table + "/" + blockSize;
            put(folder + "/a", Samples.DUCKDB.file(0, 10));
            Table.open(location(folder), options().withSetting("dfs.blocksize", Long.toString(blockSize)))
                    .createIndex("id");

            assertThat(hdfs.listStatus(new Path("/" + folder + "/_winnow")))
                    .extracting(FileStatus::getBlockSize)
                    .containsOnly(blockSize);
        }
    }

    @Test
    void refusesKerberosForOneTable() throws IOException {
        put(table + "/a", Samples.DUCKDB.file(0, 10));
        String name = "hadoop.security.authentication";

        assertThatThrownBy(() -> Table.open(location(table), options().withSetting(name, "kerberos")))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll(name, "core-site.xml");
        assertThat(Table.open(location(table), options().withSetting(name, "simple"))
                        .plan(byId(3))
                        .count())
                .isOne();
    }

    @Test
    void opensAnyFileSystemThatHadoopKnows() throws IOException {
        put(table + "/a", Samples.DUCKDB.file(0, 10));
        Table mounted = Table.open(
                "viewfs://lake/data", options().withSetting("fs.viewfs.mounttable.lake.link./data", location(table)));
        mounted.createIndex("id");
        assertThat(read(mounted.plan(byId(3)))).containsExactly(row(3));
        assertThat(open().snapshot().gate("id").mightContain(-1)).isFalse();
        assertThatThrownBy(() -> Table.open("nothing://lake/data", options()))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("nothing on the class path reads nothing://");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void failsWithOneLineWhenTheServersStop() throws IOException {
        Snapshot snapshot = indexed(Samples.DUCKDB).snapshot();
        Plan lookup = snapshot.plan(byId(7));
        try (Rows rows = snapshot.plan("TRUE").rows()) {
            Iterator<Row> scan = rows.iterator();
            assertThat(scan.next().values()).isEqualTo(row(0));
            cluster.shutdownDataNodes();
            assertThatThrownBy(() -> read(lookup)).hasMessageContaining("no data node gives one of its blocks");
            cluster.shutdownNameNodes();
            assertThatThrownBy(() -> scan.forEachRemaining(row -> {}))
                    .isInstanceOf(WinnowException.class)
                    .hasMessageMatching("Cannot read hdfs://.*\\. Check the store and its settings, and try again\\.");
        }
    }
}
