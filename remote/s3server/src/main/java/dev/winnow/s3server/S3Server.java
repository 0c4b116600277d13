package dev.winnow.s3server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.jclouds.ContextBuilder;
import org.jclouds.apis.ApiMetadata;
import org.jclouds.blobstore.BlobStore;
import org.jclouds.blobstore.BlobStoreContext;
import org.jclouds.blobstore.TransientApiMetadata;
import org.jclouds.blobstore.domain.PageSet;
import org.jclouds.blobstore.domain.StorageMetadata;
import org.jclouds.blobstore.options.ListContainerOptions;
import org.jclouds.filesystem.FilesystemApiMetadata;

/** S3Proxy, which checks each request's signature. Clients reach it through its {@link Relay}. */
public final class S3Server implements AutoCloseable {
    public static final String ACCESS_KEY = "test-access-key";
    public static final String SECRET_KEY = "test-secret-key";

    private final BlobStoreContext context;
    private final BlobStore store;
    private final S3Proxy proxy;
    private final Relay relay;

    private S3Server(ApiMetadata backend, Properties properties) throws Exception {
        context = ContextBuilder.newBuilder(backend)
                .credentials(ACCESS_KEY, SECRET_KEY)
                .overrides(properties)
                .build(BlobStoreContext.class);
        store = context.getBlobStore();
        proxy = S3Proxy.builder()
                .blobStore(store)
                .endpoint(URI.create("http://127.0.0.1:0"))
                .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, ACCESS_KEY, SECRET_KEY)
                .ignoreUnknownHeaders(true)
                .build();
        proxy.start();
        relay = new Relay(proxy.getPort());
    }

    public static S3Server inMemory(String bucket) throws Exception {
        S3Server server = new S3Server(new TransientApiMetadata(), new Properties());
        server.store.createContainerInLocation(null, bucket);
        return server;
    }

    /** Serves each folder of a directory as a bucket. A file has no ETag unless it was uploaded or {@linkplain #tag tagged}. */
    public static S3Server over(Path directory) throws Exception {
        Properties properties = new Properties();
        properties.setProperty("jclouds.filesystem.basedir", directory.toString());
        return new S3Server(new FilesystemApiMetadata(), properties);
    }

    /** Gives each file of a folder an ETag, as every object in S3 has. The files must not change afterwards. */
    public static void tag(Path bucket) throws IOException {
        try (Stream<Path> files = Files.list(bucket)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                byte[] tag = Arrays.copyOf(UUID.randomUUID().toString().getBytes(UTF_8), 16);
                Files.setAttribute(file, "user:user.content-md5", tag);
            }
        }
    }

    public Relay relay() {
        return relay;
    }

    public String endpoint() {
        return "http://127.0.0.1:" + relay.port();
    }

    /** Hadoop's settings for this server. With them no client looks for credentials or a region elsewhere. */
    public Map<String, String> settings() {
        return settings(endpoint());
    }

    public static Map<String, String> settings(String endpoint) {
        return Map.of(
                "fs.s3a.endpoint",
                endpoint,
                "fs.s3a.endpoint.region",
                "us-east-1",
                "fs.s3a.path.style.access",
                "true",
                "fs.s3a.aws.credentials.provider",
                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "fs.s3a.access.key",
                ACCESS_KEY,
                "fs.s3a.secret.key",
                SECRET_KEY);
    }

    /** The same as the AWS SDK's environment variables. */
    public Map<String, String> environment() {
        return environment(endpoint());
    }

    public static Map<String, String> environment(String endpoint) {
        return Map.of(
                "AWS_ENDPOINT_URL",
                endpoint,
                "AWS_REGION",
                "us-east-1",
                "AWS_ACCESS_KEY_ID",
                ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                SECRET_KEY,
                "AWS_EC2_METADATA_DISABLED",
                "true");
    }

    public void put(String bucket, String key, byte[] bytes) {
        store.putBlob(bucket, store.blobBuilder(key).payload(bytes).build());
    }

    public byte[] get(String bucket, String key) throws IOException {
        try (InputStream in = store.getBlob(bucket, key).getPayload().openStream()) {
            return in.readAllBytes();
        }
    }

    public void delete(String bucket, String key) {
        store.removeBlob(bucket, key);
    }

    public List<String> keys(String bucket, String prefix) {
        PageSet<? extends StorageMetadata> all = store.list(
                bucket, ListContainerOptions.Builder.prefix(prefix).recursive().maxResults(1_000_000));
        return all.stream().map(StorageMetadata::getName).toList();
    }

    public int unfinishedUploads(String bucket) {
        return store.listMultipartUploads(bucket).size();
    }

    /** Stops at once, with whatever requests are under way. */
    @Override
    public void close() {
        try (context;
                relay) {
            proxy.stop();
        } catch (Exception e) {
            throw new IllegalStateException("The S3 server did not stop.", e);
        }
    }
}
