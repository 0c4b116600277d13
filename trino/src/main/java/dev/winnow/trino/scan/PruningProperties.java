package dev.winnow.trino.scan;

import com.google.inject.Inject;
import io.airlift.units.Duration;
import io.trino.plugin.base.session.PropertyMetadataUtil;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;

/** The session properties of scans, whose defaults are the catalog's. */
public final class PruningProperties implements SessionPropertiesProvider {
    private static final String ENABLED = "winnow_enabled";
    private static final String FETCH_ROWS = "winnow_fetch_rows";
    private static final String JOIN_WAIT = "winnow_join_wait";

    private final PruningConfig config;

    @Inject
    PruningProperties(PruningConfig config) {
        this.config = config;
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return List.of(
                PropertyMetadata.booleanProperty(
                        ENABLED, "Skip the files and rows that Winnow's index rules out", config.isEnabled(), false),
                PropertyMetadata.booleanProperty(
                        FETCH_ROWS,
                        "Fetch a file's few matching rows with Winnow's readers",
                        config.isFetchRows(),
                        false),
                PropertyMetadataUtil.durationProperty(
                        JOIN_WAIT,
                        "How long a scan waits for the keys of a join on an indexed column",
                        config.getJoinWait(),
                        false));
    }

    public static boolean isEnabled(ConnectorSession session) {
        return session.getProperty(ENABLED, Boolean.class);
    }

    static boolean fetchesRows(ConnectorSession session) {
        return session.getProperty(FETCH_ROWS, Boolean.class);
    }

    static long joinWaitMillis(ConnectorSession session) {
        return session.getProperty(JOIN_WAIT, Duration.class).toMillis();
    }
}
