package dev.winnow.orc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.winnow.format.ColumnReader;
import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Source;
import dev.winnow.testing.CheckedTable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.orc.CompressionKind;
import org.apache.orc.EncryptionAlgorithm;
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OrcDamageTest {
    private static final int ROUNDS = Integer.getInteger("winnow.orc.damageRounds", 300);

    @TempDir
    Path directory;

    private Path file() {
        return directory.resolve("test.orc");
    }

    private byte[] sample(CompressionKind codec) throws IOException {
        OrcFile.WriterOptions options =
                OrcFiles.options(RandomRows.EVERY_TYPE).compress(codec).bufferSize(4096);
        return Files.readAllBytes(
                OrcFiles.write(file(), options, "UTC", 1200, 1100, new RandomRows(options.getSchema(), 2)));
    }

    private static void readEverything(byte[] bytes) throws IOException {
        Source source = new MemorySource(bytes);
        DataFile file = OrcDataFile.open(source);
        long[] starts = file.groupStarts();
        for (int group = 0; group + 1 < starts.length; group++) {
            for (Field leaf : file.schema().leaves()) {
                assertThat(file.bounds(group, leaf)).isNotNull();
                assertThat(file.pagesWithBounds(source, group, leaf))
                        .hasSizeLessThanOrEqualTo(
                                file.pages(source, group, leaf).size());
            }
            long end = starts[group + 1];
            for (Field column : file.schema().children()) {
                for (long first : new long[] {starts[group], (starts[group] + end) / 2, end - 1}) {
                    try (ColumnReader reader = file.read(source, group, column, RowRanges.of(first, end))) {
                        reader.next((int) Math.min(ColumnReader.BATCH_ROWS, end - first));
                    }
                }
            }
        }
    }

    /** ORC has no checksums, so damage may also go unnoticed. */
    @ParameterizedTest
    @EnumSource(names = {"NONE", "ZLIB", "SNAPPY", "ZSTD"})
    void damageCausesNoHangOrHugeAllocation(CompressionKind codec) throws IOException {
        byte[] sound = sample(codec);
        readEverything(sound);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Random random = new Random(1);
        int noticed = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] bytes = sound.clone();
            int start = bytes.length - 1 - random.nextInt(random.nextBoolean() ? bytes.length : 2500);
            for (int i = start; i < Math.min(bytes.length, start + 1 + round % 9); i++) {
                bytes[i] = (byte) (round % 2 == 0 ? 0xFF : random.nextInt());
            }
            long allocatedBefore = threads.getCurrentThreadAllocatedBytes();
            try {
                readEverything(bytes);
            } catch (IOException | RuntimeException e) {
                noticed++;
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - allocatedBefore)
                    .as("round %d", round)
                    .isLessThan(64 << 20);
        }
        assertThat(noticed).isGreaterThan(ROUNDS / 10);
    }

    @Test
    void aTruncatedFileIsRefused() throws IOException {
        byte[] sound = sample(CompressionKind.ZLIB);
        for (int length = 0; length < sound.length; length += length < 50 || length > sound.length - 500 ? 1 : 97) {
            Source source = new MemorySource(Arrays.copyOf(sound, length));
            assertThatIOException().as("%d bytes", length).isThrownBy(() -> OrcDataFile.open(source));
        }
    }

    @Test
    void anotherFormatIsRefused() {
        assertThatIOException()
                .isThrownBy(() -> readEverything("ORC is a file format\n".getBytes(UTF_8)))
                .withMessageContaining("no valid ORC footer");
    }

    @Test
    void aLaterFormatIsRefused() throws IOException {
        OrcFiles.edit(
                OrcFiles.column(file(), "int", 1),
                tail -> tail.getPostscriptBuilder().setVersion(0, 3));
        assertThatIOException()
                .isThrownBy(() -> readEverything(Files.readAllBytes(file())))
                .withMessageContaining("not supported");
    }

    @Test
    void missingRowsAreNoticed() throws IOException {
        OrcFiles.edit(
                OrcFiles.column(file(), "string", "a", "b"),
                tail -> tail.getFooterBuilder()
                        .setNumberOfRows(1L << 60)
                        .getStripesBuilder(0)
                        .setNumberOfRows(1L << 60));
        assertThatIOException()
                .isThrownBy(() -> readEverything(Files.readAllBytes(file())))
                .withMessageContaining("ends too early");
    }

    @Test
    void anEncryptedColumnIsRefusedAndTheOthersAreRead() throws IOException {
        OrcFile.WriterOptions options = OrcFiles.options("struct<open:int,secret:int>")
                .setKeyProvider(new InMemoryKeystore().addKey("test", EncryptionAlgorithm.AES_CTR_128, new byte[16]))
                .encrypt("test:secret");
        OrcFiles.write(file(), options, "UTC", 10, 5, (columns, slot, row) -> {
            OrcFiles.set(columns[0], slot, row);
            OrcFiles.set(columns[1], slot, row);
        });
        CheckedTable table = new CheckedTable(file().getParent()).index("open");
        table.finds("open IN (1, 7)", "open", List.of(1, 7));
        // The masked column is all null, which must prove nothing.
        for (String predicate : List.of("secret = 3", "secret IS NULL")) {
            assertThatThrownBy(() -> table.plan(predicate).count()).hasMessageContaining("secret is encrypted");
        }
    }
}
