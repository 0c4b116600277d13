package dev.winnow.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.cli.demo.SampleTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What requests share, and for how long. */
class SharingTest {
    private Snapshot snapshot;

    @BeforeEach
    void open(@TempDir Path table) {
        new SampleTable(SampleTable.FILES).writeFile(table, 0, CompressionCodecName.SNAPPY);
        snapshot = Table.open(table).snapshot();
    }

    @Test
    void aListingServesOnlyTheRequestsThatCameBeforeIt() {
        AtomicInteger listings = new AtomicInteger();
        AtomicLong during = new AtomicLong();
        SharedListing shared = new SharedListing(() -> {
            listings.incrementAndGet();
            during.set(System.nanoTime());
            return snapshot;
        });
        long before = System.nanoTime() - 1;

        shared.after(before);
        shared.after(before);
        assertThat(listings).hasValue(1);
        shared.after(during.get());
        assertThat(listings).hasValue(2);
    }

    @Test
    void snapshotsAreKeptWithinANumberAndAnAge() throws InterruptedException {
        KeptSnapshots two = new KeptSnapshots(2, Duration.ofHours(1));
        String used = two.keep("t", ZoneOffset.UTC, snapshot);
        String unused = two.keep("t", ZoneOffset.UTC, snapshot);
        two.get(used, "t", ZoneOffset.UTC);
        two.keep("t", ZoneOffset.UTC, snapshot);

        assertThat(two.get(used, "t", ZoneOffset.UTC)).isSameAs(snapshot);
        assertThatThrownBy(() -> two.get(unused, "t", ZoneOffset.UTC)).hasMessageContaining("no longer kept");
        assertThatThrownBy(() -> two.get(used, "other", ZoneOffset.UTC)).hasMessageContaining("another table");

        KeptSnapshots brief = new KeptSnapshots(2, Duration.ofMillis(1));
        String old = brief.keep("t", ZoneOffset.UTC, snapshot);
        Thread.sleep(5);
        assertThatThrownBy(() -> brief.get(old, "t", ZoneOffset.UTC)).hasMessageContaining("no longer kept");
    }
}
