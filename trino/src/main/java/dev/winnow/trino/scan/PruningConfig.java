package dev.winnow.trino.scan;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.Duration;
import java.util.concurrent.TimeUnit;

/** The catalog properties of scans. */
public final class PruningConfig {

    private boolean enabled = true;
    private boolean fetchRows = true;
    private Duration joinWait = new Duration(1, TimeUnit.SECONDS);

    public boolean isEnabled() {
        return enabled;
    }

    @Config("winnow.enabled")
    @ConfigDescription("Skip the files and rows that Winnow's index rules out")
    public PruningConfig setEnabled(boolean enabled) {
        this.enabled = enabled;
        return this;
    }

    public boolean isFetchRows() {
        return fetchRows;
    }

    @Config("winnow.fetch-rows")
    @ConfigDescription("Fetch a file's few matching rows with Winnow's readers")
    public PruningConfig setFetchRows(boolean fetchRows) {
        this.fetchRows = fetchRows;
        return this;
    }

    public Duration getJoinWait() {
        return joinWait;
    }

    @Config("winnow.join-wait")
    @ConfigDescription("How long a scan waits for the keys of a join on an indexed column")
    public PruningConfig setJoinWait(Duration joinWait) {
        this.joinWait = joinWait;
        return this;
    }
}
