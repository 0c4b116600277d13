package dev.winnow.remote;

import dev.winnow.Table;
import dev.winnow.s3server.Relay.Fate;
import dev.winnow.s3server.S3Server;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** A store for the class, and in it a small table for each test to open with its own settings. */
abstract class S3SettingsTestBase {
    static S3Server server;

    final String table = UUID.randomUUID().toString();

    @BeforeAll
    static void start() throws Exception {
        server = S3Server.inMemory("lake");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void writeTable() {
        server.put("lake", table + "/a", Samples.DUCKDB.file(0, 10));
        server.relay().decideBy(request -> Fate.PASS);
        server.relay().resetCounts();
    }

    /** The settings are named without {@code fs.s3a.}. */
    static Table open(String name, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(server.settings());
        settings.forEach((setting, value) -> all.put("fs.s3a." + setting, value));
        return Table.open("s3://lake/" + name, StoreContract.options(all, new ArrayList<>()));
    }
}
