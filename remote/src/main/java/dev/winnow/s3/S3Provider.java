package dev.winnow.s3;

import dev.winnow.UsageException;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Opens {@code s3://} and {@code s3a://} locations. */
public final class S3Provider implements Storage.Provider {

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
            // Keys that a program or a catalog hands over count before the providers that the files name.
            String ofBucket = S3Settings.prefixOf(root.authority());
            if (settings.containsKey(S3Settings.PREFIX + "access.key")
                    || settings.containsKey(ofBucket + "access.key")) {
                hadoop.set(S3Settings.PREFIX + S3Credentials.PROVIDERS, S3Credentials.KEYS);
                hadoop.unset(ofBucket + S3Credentials.PROVIDERS);
            }
            settings.forEach(hadoop::set);
            connection = S3Settings.of(root.authority(), hadoop)
                    .preferringKeysIn(settings.keySet(), root.authority(), hadoop);
            encryption = Encryption.of(root.authority(), hadoop);
        } catch (UsageException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // A parser's message may quote the file, secrets and all.
            throw new UsageException(
                    "Cannot read Hadoop's settings for S3. Check core-site.xml and the key stores that it names.");
        }
        return new S3Storage(new Requests(connection), encryption, () -> Uploads.of(connection), root);
    }
}
