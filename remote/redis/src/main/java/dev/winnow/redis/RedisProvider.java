package dev.winnow.redis;

import dev.winnow.UsageException;
import dev.winnow.spi.storage.SharedCache;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens {@code redis://} and {@code rediss://} caches. */
public final class RedisProvider implements SharedCache.Provider {
    /** All tables share a server's connections, and what was learned of its health. */
    private static final Map<URI, RedisServer> SERVERS = new ConcurrentHashMap<>();

    @Override
    public SharedCache open(String uri, Consumer<String> warnings) {
        RedisServer server = SERVERS.computeIfAbsent(parse(uri), RedisServer::new);
        return new SharedCache() {
            @Override
            public List<byte @Nullable []> get(List<String> keys) {
                return server.get(keys, warnings);
            }

            @Override
            public void put(Map<String, byte[]> values) {
                server.put(values, warnings);
            }
        };
    }

    private static URI parse(String text) {
        try {
            URI uri = new URI(text);
            if (List.of("redis", "rediss").contains(String.valueOf(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getPath().matches("(/\\d{0,9})?")
                    && (uri.getUserInfo() == null || uri.getUserInfo().contains(":"))) {
                if (uri.getQuery() != null) {
                    throw new UsageException(
                            "A cache takes no options after a question mark. Remove them, and write rediss:// for TLS.");
                }
                return uri;
            }
        } catch (URISyntaxException e) {
            // Its message quotes the text, which may hold a password.
        }
        throw new UsageException("A cache is named like redis://host:6379, or rediss://user:password@host:6379/0.");
    }
}
