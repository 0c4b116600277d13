package dev.winnow.s3;

import dev.winnow.UsageException;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import software.amazon.awssdk.services.s3.S3Client;

/** Opens {@code s3://} and {@code s3a://} locations. */
public final class S3Provider implements Storage.Provider {
    /** A table has no end of life, so tables with the same settings share one client and its connections. */
    private static final Map<S3Settings, S3Client> CLIENTS = new ConcurrentHashMap<>();

    @Override
    public boolean opens(String scheme) {
        return scheme.equals("s3") || scheme.equals("s3a");
    }

    @Override
    public Storage open(Location root, Map<String, String> settings) {
        if (root.authority().isEmpty() || root.authority().contains("@")) {
            throw new UsageException("An S3 location starts with the name of a bucket, as in s3://bucket/table.");
        }
        S3Settings connection;
        Encryption encryption;
        try {
            Configuration hadoop = new Configuration(/* loadDefaults= */ false);
            hadoop.addResource("core-site.xml");
            settings.forEach(hadoop::set);
            connection = S3Settings.of(root.authority(), hadoop);
            encryption = Encryption.of(root.authority(), hadoop);
        } catch (UsageException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // A parser's message may quote the file, secrets and all.
            throw new UsageException(
                    "Cannot read Hadoop's settings for S3. Check core-site.xml and the key stores that it names.");
        }
        return new S3Storage(CLIENTS.computeIfAbsent(connection, S3Settings::newClient), encryption, root);
    }
}
