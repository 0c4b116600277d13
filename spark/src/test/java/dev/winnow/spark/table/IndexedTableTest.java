package dev.winnow.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.sparkproject.guava.base.Ticker;
import org.sparkproject.guava.cache.Cache;

class IndexedTableTest {
    private Duration now = Duration.ZERO;

    @Test
    void anIdleTableIsDroppedAndABusyOneIsOpenedAgain() {
        Cache<String, String> open = IndexedTable.newCache(new Ticker() {
            @Override
            public long read() {
                return now.toNanos();
            }
        });
        open.put("idle", "table");
        open.put("busy", "table");
        for (int minutes = 5; minutes < 60; minutes += 5) {
            now = Duration.ofMinutes(minutes);
            assertThat(open.getIfPresent("busy")).isNotNull();
        }
        assertThat(open.getIfPresent("idle")).isNull();
        now = Duration.ofMinutes(61);
        assertThat(open.getIfPresent("busy")).isNull();
    }
}
