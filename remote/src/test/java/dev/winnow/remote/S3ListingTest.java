package dev.winnow.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Column;
import dev.winnow.Predicate;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.s3server.Request;
import dev.winnow.s3server.S3Server;
import dev.winnow.s3server.SortedBucket;
import dev.winnow.spi.Storages;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class S3ListingTest {
    private SortedBucket bucket;

    @BeforeEach
    void start() throws IOException {
        bucket = new SortedBucket();
    }

    @AfterEach
    void stop() throws IOException {
        bucket.close();
    }

    private static String path(int number) {
        return String.format(Locale.ROOT, "day=%02d/%05d", number / 500, number);
    }

    private static List<String> list(String endpoint, List<String> landmarks) throws IOException {
        Storage.Filter visible = new Storage.Filter() {
            @Override
            public boolean accepts(String path, String name) {
                return !name.startsWith("_");
            }

            @Override
            public List<String> landmarks() {
                return landmarks;
            }
        };
        return Storages.open("s3://lake/t", S3Server.settings(endpoint)).list(visible).stream()
                .map(entry -> entry.identity().path())
                .toList();
    }

    private List<String> fill(int objects) {
        List<String> paths =
                IntStream.range(0, objects).mapToObj(S3ListingTest::path).toList();
        paths.forEach(path -> bucket.objects().put("t/" + path, new byte[1]));
        return paths;
    }

    @Test
    void readsKeysWithControlCharacters() {
        bucket.objects().put("t/_logs/\u0001", new byte[1]);
        bucket.objects().put("t/a+b %41\u0008", Samples.DUCKDB.file(0, 10));
        IntStream.range(0, 1_500).forEach(number -> bucket.objects().put("t/m " + number, new byte[0]));
        bucket.objects().put("t/z\r", Samples.DUCKDB.file(10, 20));
        Table table = Table.open(
                "s3://lake/t", StoreContract.options(S3Server.settings(bucket.endpoint()), new ArrayList<>()));

        assertThat(Samples.read(table.plan(Predicate.all()))).isEqualTo(Samples.rows(0, 20));
    }

    /** Too many, too few, all in one place, and all gone. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void listsEachKeyOnceWhereverTheLandmarksLie(int seed) throws IOException {
        List<String> paths = fill(6_000);
        Random random = new Random(seed);
        List<String> landmarks = random.ints(2 + random.nextInt(12), 0, seed == 0 ? 10 : 7_000)
                .mapToObj(number -> (seed == 1 ? "z" : "") + path(number) + (random.nextBoolean() ? "" : " gone"))
                .toList();

        assertThat(list(bucket.endpoint(), landmarks)).isEqualTo(paths);
        assertThat(bucket.relay().requests()).hasSizeLessThanOrEqualTo(7 + landmarks.size());
    }

    @Test
    void passesOverALargeHiddenFolderBetweenLandmarks() throws IOException {
        List<String> paths = fill(2_500);
        IntStream.range(0, 30_000)
                .forEach(number -> bucket.objects().put("t/day=03/_temporary/" + number, new byte[1]));

        assertThat(list(bucket.endpoint(), List.of(path(900), path(1_800)))).isEqualTo(paths);
        assertThat(bucket.relay().requests()).hasSizeLessThan(15);
    }

    /** This store's token is a key, which it encodes like the others. */
    @Test
    void followsLandmarksAndEncodedTokensInAnotherStore() throws Exception {
        try (S3Server server = S3Server.inMemory("lake")) {
            List<String> paths = new ArrayList<>(fill(2_200));
            paths.add(0, "a\uFFFD");
            paths.forEach(path -> server.put("lake", "t/" + path, new byte[1]));

            assertThat(list(server.endpoint(), List.of())).isEqualTo(paths);
            assertThat(list(server.endpoint(), List.of(path(1_200), path(1_900))))
                    .isEqualTo(paths);
        }
    }

    @Test
    void startsAtTheLandmarksOfTheIndexAndStillSeesEveryNewColumn(@TempDir Path index) {
        IntStream.range(0, 2_200)
                .forEach(number -> bucket.objects().put("t/" + path(number), Samples.DUCKDB.file(0, 1)));
        TableOptions options = StoreContract.options(S3Server.settings(bucket.endpoint()), new ArrayList<>())
                .withIndexDirectory(index.toString());
        Table.open("s3://lake/t", options).createIndex("id");
        bucket.objects().put("t/day=03/hour=1/late", Samples.DUCKDB.file(1, 2));
        Table table = Table.open("s3://lake/t", options);
        bucket.relay().resetCounts();

        try (Rows rows = table.plan(Predicate.parse("day = '00'")).rows()) {
            assertThat(rows.columns()).contains(new Column("hour", "BIGINT"));
        }
        assertThat(bucket.relay().requests())
                .filteredOn(Request::isListing)
                .hasSize(4)
                .noneMatch(request -> request.target().contains("continuation-token"));
    }
}
