package dev.winnow.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.WinnowException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedIndexTest {
    private static final BuildOptions ALL = BuildOptions.defaults();
    private static final int FUZZ_ROUNDS = Integer.getInteger("winnow.fuzz.rounds", 500);

    @TempDir
    Path directory;

    private final Random random = new Random(4);
    private Orders orders;

    @BeforeEach
    void writeAndIndex() {
        orders = new Orders(directory, 20).append(0, 2);
        orders.open().createIndex(List.of(IndexSpec.on("id").withName("by id").withFpp(0.001)), ALL);
    }

    @ParameterizedTest
    @ValueSource(strings = {".def", ".keys", ".zones"})
    void aFlippedBitInAnyByteOrACutAnywhereIsFoundAndHealed(String kind) throws IOException {
        int size = (int) Files.size(only(kind));
        for (int at = 0; at < size; at++) {
            byte[] bytes = Files.readAllBytes(only(kind));
            bytes[at] ^= (byte) (1 << random.nextInt(8));
            assertHeals(kind, at % 4 == 3 ? List.of(bytes, Arrays.copyOf(bytes, at - 3)) : List.of(bytes));
        }
    }

    private void assertHeals(String kind, List<byte[]> versions) throws IOException {
        for (byte[] damaged : versions) {
            Path file = Files.write(only(kind), damaged);
            orders.assertExact(orders.open());
            assertThat(orders.open().verify(false, ALL))
                    .singleElement()
                    .asString()
                    .contains(file + " is damaged");
            Table table = orders.open();
            assertThat(table.refresh().indexes()).singleElement().satisfies(index -> {
                assertThat(index.name()).isEqualTo("by id");
                assertThat(index.fpp()).hasValue(0.001);
                assertThat(index.filesCovered()).isEqualTo(2);
            });
            assertThat(table.verify(false, ALL)).isEmpty();
        }
    }

    @Test
    void damageIsReportedOnce() throws IOException {
        byte[] bytes = Files.readAllBytes(only(".keys"));
        bytes[10] ^= 1;
        Files.write(only(".keys"), bytes);
        Table table = orders.open();
        orders.assertExact(table);
        orders.append(2, 3).assertExact(table);
        assertThat(orders.warnings).singleElement().asString().contains("is damaged", "Refresh the index.");
        assertThat(table.snapshot().plan("id = 1").explain().notes()).contains(orders.warnings.get(0));
    }

    @Test
    void aNewerFormatIsPassedOverAndKept() throws IOException {
        Path file = only(".keys");
        IndexBytes newer = IndexBytes.read(file);
        ByteBuffer.wrap(newer.bytes()).putInt(newer.trailer().start() + 4, 99);
        newer.save(newer.trailer());

        orders.assertExact(orders.open());
        assertThat(orders.warnings).singleElement().asString().contains("format 99", "Upgrade");
        assertThat(orders.open().refresh().filesIndexed()).isEqualTo(2);
        assertThat(file).hasBinaryContent(newer.bytes());
    }

    @Test
    void onlyADeepCheckFindsWrongKeysUnderARightChecksum() throws IOException {
        IndexBytes keys = IndexBytes.read(only(".keys"));
        IndexBytes.Span postings = keys.blocks().get(0);
        keys.bytes()[postings.start() + 20] ^= 4;
        keys.save(postings);

        assertThat(orders.open().verify(false, ALL)).isEmpty();
        assertThat(orders.open().verify(true, ALL)).isNotEmpty().allMatch(line -> line.contains("disagrees"));
    }

    /** Checksums are made to fit, so that the parsers see the damage. The answers may then be wrong, but no worse. */
    @ParameterizedTest
    @ValueSource(strings = {".def", ".keys", ".zones"})
    @Timeout(300)
    void fuzzedFilesGiveOnlyWinnowsOwnErrors(String kind) throws IOException {
        IndexBytes whole = IndexBytes.read(only(kind));
        List<IndexBytes.Span> blocks = whole.blocks();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int round = 0; round < FUZZ_ROUNDS; round++) {
            IndexBytes changed = whole.copy();
            byte[] bytes = changed.bytes();
            IndexBytes.Span block = blocks.get(random.nextInt(blocks.size()));
            int at = random.nextInt(block.start(), block.end());
            if (random.nextInt(3) == 0) {
                Arrays.fill(bytes, at, Math.min(block.end(), at + random.nextInt(1, 10)), (byte) -random.nextInt(2));
            } else {
                bytes[at] = (byte) random.nextInt();
            }
            changed.save(block);
            long allocated = threads.getCurrentThreadAllocatedBytes();
            try {
                Table table = orders.open();
                Orders.find(table.snapshot(), Predicate.parse("id = " + Orders.id(3) + " OR seq > 30 OR code < '1'"));
                table.status();
                table.verify(true, ALL);
            } catch (WinnowException e) {
                assertThat(e.getMessage()).isNotBlank();
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - allocated)
                    .as("round %d", round)
                    .isLessThan(64 << 20);
        }
        assertThat(orders.warnings).isNotEmpty();
    }

    @Test
    void wholeBlocksOfAnotherTablesZoneMapsAreDamage(@TempDir Path elsewhere) throws IOException {
        Orders other = new Orders(elsewhere, 20).write(Orders.name(0), 2).write(Orders.name(1), 3);
        other.open().createIndex("id");
        IndexBytes foreign = IndexBytes.read(other.indexFiles(".zones").get(0));
        IndexBytes own = IndexBytes.read(only(".zones"));
        // The bounds of the first column have the same place and length in both.
        IndexBytes.Span bounds = own.blocks().stream()
                .filter(foreign.blocks()::contains)
                .filter(block -> block.end() - block.start() == 4 * (1 + 2 * (1 + Long.BYTES)))
                .findFirst()
                .orElseThrow();
        System.arraycopy(
                foreign.bytes(), bounds.start(), own.bytes(), bounds.start(), bounds.end() + 4 - bounds.start());
        Files.write(own.file(), own.bytes());

        orders.assertExact(orders.open());
        assertThat(orders.open().verify(false, ALL)).singleElement().asString().contains(own.file() + " is damaged");
    }

    private Path only(String kind) {
        List<Path> files = orders.indexFiles(kind);
        assertThat(files).hasSize(1);
        return files.get(0);
    }
}
