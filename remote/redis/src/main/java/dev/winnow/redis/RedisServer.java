package dev.winnow.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.ClusterPipeline;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisMovedDataException;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.util.JedisURIHelper;

/** One Redis, or the cluster that it is a node of. After a failure it is left alone for a while, so that queries pay for an outage once. Thread-safe. */
final class RedisServer {
    private static final Duration EXPIRY = Duration.ofDays(1);
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /** The first call also loads the client's classes. */
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(3);

    private static final Duration PAUSE = Duration.ofMinutes(1);
    private static final int CONNECTIONS = 32;

    /** Calls run here, since a socket's time-out bounds neither a name lookup nor an answer that trickles. */
    private static final ExecutorService CALLS = Executors.newCachedThreadPool(call -> {
        Thread thread = new Thread(call, "winnow-redis");
        thread.setDaemon(true);
        return thread;
    });

    private final HostAndPort address;
    private final URI uri;
    private final Future<RedisClient> client;

    /** Null until the server has sent a key to another node. */
    private volatile @Nullable ClusterConnectionProvider cluster;

    private final AtomicBoolean warned = new AtomicBoolean();

    // A full server still gives what it has, so reads and writes pause apart.
    private final AtomicLong readsResume = new AtomicLong(System.nanoTime());
    private final AtomicLong writesResume = new AtomicLong(System.nanoTime());

    RedisServer(URI uri) {
        this.uri = uri;
        address = new HostAndPort(uri.getHost(), uri.getPort() < 0 ? Protocol.DEFAULT_PORT : uri.getPort());
        client = CALLS.submit(() -> RedisClient.builder()
                .hostAndPort(address)
                .poolConfig(pool())
                .clientConfig(settings(uri))
                .build());
    }

    private static ConnectionPoolConfig pool() {
        ConnectionPoolConfig pool = new ConnectionPoolConfig();
        pool.setJmxEnabled(false);
        pool.setMaxTotal(CONNECTIONS);
        pool.setMaxIdle(CONNECTIONS);
        pool.setMaxWait(PATIENCE);
        return pool;
    }

    private static JedisClientConfig settings(URI uri) {
        return DefaultJedisClientConfig.builder()
                .user(JedisURIHelper.getUser(uri))
                .password(JedisURIHelper.getPassword(uri))
                .database(JedisURIHelper.getDBIndex(uri))
                .ssl(JedisURIHelper.isRedisSSLScheme(uri))
                .sslParameters(checkingHostName())
                .timeoutMillis((int) PATIENCE.toMillis())
                .build();
    }

    private static SSLParameters checkingHostName() {
        SSLParameters parameters = new SSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        return parameters;
    }

    List<byte @Nullable []> get(List<String> keys, Consumer<String> warnings) {
        // A cluster takes no MGET of keys in different slots.
        List<byte @Nullable []> values = call(
                readsResume,
                batch ->
                        keys.stream().map(key -> batch.get(key.getBytes(UTF_8))).toList(),
                warnings);
        return values != null ? values : Collections.nCopies(keys.size(), null);
    }

    void put(Map<String, byte[]> values, Consumer<String> warnings) {
        SetParams expiring = SetParams.setParams().ex(EXPIRY.toSeconds());
        call(
                writesResume,
                batch -> values.entrySet().stream()
                        .map(value -> batch.set(value.getKey().getBytes(UTF_8), value.getValue(), expiring))
                        .toList(),
                warnings);
    }

    /** Queues commands. */
    @FunctionalInterface
    private interface Commands<T> {
        List<Response<T>> addTo(AbstractPipeline batch);
    }

    private <T> List<T> run(Commands<T> commands) throws ExecutionException, InterruptedException {
        try {
            return runOnce(commands);
        } catch (JedisMovedDataException moved) {
            findNodes();
            return runOnce(commands);
        } catch (JedisConnectionException | IllegalStateException lost) {
            // A pipeline does not notice by itself that another node has taken over.
            if (cluster != null) {
                findNodes();
            }
            throw lost;
        }
    }

    private <T> List<T> runOnce(Commands<T> commands) throws ExecutionException, InterruptedException {
        ClusterConnectionProvider nodes = cluster;
        List<Response<T>> answers;
        try (AbstractPipeline batch = nodes == null ? client.get().pipelined() : new ClusterPipeline(nodes)) {
            answers = commands.addTo(batch);
        }
        List<T> values = new ArrayList<>();
        for (Response<T> answer : answers) {
            try {
                values.add(answer.get());
            } catch (JedisAskDataException slotOnItsWay) {
                values.add(null);
            }
        }
        return values;
    }

    private synchronized void findNodes() {
        ClusterConnectionProvider nodes = cluster;
        if (nodes == null) {
            cluster = new ClusterConnectionProvider(Set.of(address), settings(uri), pool());
        } else {
            nodes.renewSlotCache();
        }
    }

    private <T> @Nullable List<T> call(AtomicLong resumes, Commands<T> commands, Consumer<String> warnings) {
        if (System.nanoTime() - resumes.get() < 0) {
            return null;
        }
        Duration patience = client.isDone() ? PATIENCE : FIRST_PATIENCE;
        Future<List<T>> call = CALLS.submit(() -> run(commands));
        try {
            return call.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            pause(resumes, e, warnings);
        }
        call.cancel(true);
        return null;
    }

    private void pause(AtomicLong resumes, Exception failure, Consumer<String> warnings) {
        long later = System.nanoTime() + PAUSE.toNanos();
        resumes.set(later);
        writesResume.set(later);
        if (!warned.getAndSet(true)) {
            warnings.accept("The cache at " + address + " " + complaint(failure)
                    + ". Index blocks come from the store instead.");
        }
    }

    /** Of the server's own words only the first, its error code: the rest may quote a command. */
    private static String complaint(Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof TimeoutException || cause instanceof SocketTimeoutException) {
                return "is too slow";
            }
            if (cause instanceof JedisDataException) {
                String code = String.valueOf(cause.getMessage()).replaceAll("(?s)[^A-Z].*", "");
                return code.equals("OOM") ? "is full" : "refuses (" + code + ")";
            }
        }
        return "cannot be reached";
    }
}
