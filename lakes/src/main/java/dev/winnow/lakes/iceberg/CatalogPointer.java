package dev.winnow.lakes.iceberg;

import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.LogFailures;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.Spellings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** Asks a catalog for a table's metadata, and for the credentials that it vends. */
final class CatalogPointer implements MetadataPointer {
    private static final Set<String> TYPES = Set.of("rest", "jdbc", "hive", "glue");
    private static final Duration USUAL_LIFE = Duration.ofMinutes(15);
    private static final Duration MARGIN = Duration.ofMinutes(5);
    private static final Pattern SECRET = Pattern.compile("(?i).*(secret|token|credential|password|key|header).*");
    private static final Pattern SECRET_IN_URI =
            Pattern.compile("(?i)(?:password|pwd|token|secret)=([^&;]+)|//[^/:@]*:([^/@]+)@");

    /** A table is never closed, so tables of one catalog share its connections. */
    private static final Map<Map<String, String>, Catalog> CATALOGS = new ConcurrentHashMap<>();

    private final String name;
    private final TableOptions options;
    private @Nullable TableOperations table;
    private @Nullable TableMetadata metadata;
    private @Nullable LakeStorage storage;
    private Instant renewAt = Instant.MIN;
    private Map<String, String> dataSettings = Map.of();

    CatalogPointer(String name, TableOptions options) {
        this.name = name;
        this.options = options;
    }

    /** A catalog parses its answer anew each time. A table that was made again may use the same file names. */
    @Override
    public String commit() {
        TableMetadata now = current();
        metadata = now;
        return now.uuid() + " " + now.metadataFileLocation() + " " + now.lastUpdatedMillis() + " "
                + new TreeMap<>(now.refs());
    }

    @Override
    public TableMetadata metadata() {
        return Objects.requireNonNull(metadata);
    }

    private TableMetadata current() {
        try {
            return table != null && Instant.now().isBefore(renewAt) ? refresh(table) : load();
        } catch (NoSuchTableException e) {
            table = null;
            throw new WinnowException(
                    "The catalog has no Iceberg table " + Names.excerpt(name) + ". Write its name as namespace.table"
                            + ("jdbc".equals(options.catalog().get("type"))
                                    ? ", and set name to the catalog's own name."
                                    : "."));
        } catch (WinnowException e) {
            throw e;
        } catch (RuntimeException e) {
            table = null;
            // The cause is left out, since its messages may quote a secret.
            throw new WinnowException("Cannot load " + Names.excerpt(name) + " from the catalog: "
                    + LogFailures.firstLine(withoutSecrets(ExceptionUtils.getRootCauseMessage(e)))
                    + ". Check the catalog's properties.");
        } catch (NoClassDefFoundError e) {
            throw new WinnowException(
                    "The catalog needs " + e.getMessage() + ", which is not on the class path. Add its library.");
        }
    }

    private TableMetadata refresh(TableOperations loaded) {
        try {
            return loaded.refresh();
        } catch (IllegalStateException madeAgain) {
            // Iceberg refuses to follow a name to a table with another id.
            return load();
        }
    }

    private TableMetadata load() {
        Catalog catalog = CATALOGS.computeIfAbsent(
                properties(),
                all -> CatalogUtil.buildIcebergCatalog(all.getOrDefault("name", "default"), all, hadoopSettings()));
        TableOperations loaded = ((HasTableOperations) catalog.loadTable(TableIdentifier.parse(name))).operations();
        TableMetadata first = loaded.current();
        Map<String, String> given = StorageFileIO.propertiesFor(loaded.io(), first.location());
        dataSettings = StorageFileIO.settingsOf(given);
        if (storage != null) {
            storage.renew(dataSettings);
        }
        Long expiry = Spellings.plainLong(given.getOrDefault("s3.session-token-expires-at-ms", ""));
        Instant now = Instant.now();
        Duration life = expiry == null ? USUAL_LIFE : Duration.between(now, Instant.ofEpochMilli(expiry));
        renewAt = now.plus(ObjectUtils.max(life.minus(MARGIN), life.dividedBy(2)));
        table = loaded;
        return first;
    }

    /** Hive's client takes its settings, such as those of Kerberos, from these and from hive-site.xml. */
    private @Nullable Configuration hadoopSettings() {
        if (!"hive".equals(options.catalog().get("type"))) {
            return null;
        }
        Configuration settings = new Configuration();
        options.settings().forEach(settings::set);
        options.catalog().forEach((key, value) -> {
            if (key.startsWith("hive.")) {
                settings.set(key, value);
            }
        });
        return settings;
    }

    private Map<String, String> properties() {
        Map<String, String> all = new HashMap<>(options.catalog());
        String type = all.getOrDefault("type", "");
        if (!all.containsKey("catalog-impl") && !TYPES.contains(type)) {
            throw new UsageException("Winnow has no catalog of type " + Names.excerpt(type)
                    + ". Set type to rest, jdbc, hive or glue, or name the table's metadata file.");
        }
        // Without an address, Hive's client would make a metastore of its own in the working directory.
        if (type.equals("hive") && !all.getOrDefault("uri", "").startsWith("thrift://")) {
            throw new UsageException(
                    "The catalog has no address of a metastore. Set uri to one like thrift://host:9083.");
        }
        // JDBC wants to know where new tables go, although none is made.
        if (type.equals("jdbc")) {
            all.putIfAbsent("warehouse", "unused");
        }
        all.put("io-impl", StorageFileIO.class.getName());
        options.settings().forEach((setting, value) -> all.put(StorageFileIO.SETTING + setting, value));
        // Winnow writes nothing to a catalog, and a cached table would bring its expired credentials back.
        all.put("jdbc.init-catalog-tables", "false");
        all.remove("jdbc.schema-version");
        all.put("rest-metrics-reporting-enabled", "false");
        all.put("rest-table-cache.max-entries", "0");
        if (type.equals("rest")) {
            all.putIfAbsent("header.X-Iceberg-Access-Delegation", "vended-credentials");
        }
        return all;
    }

    private String withoutSecrets(String message) {
        List<String> secrets = new ArrayList<>();
        options.catalog().forEach((key, value) -> {
            if (SECRET.matcher(key).matches()) {
                secrets.add(value);
                secrets.addAll(List.of(value.split("[: ]", -1)));
            }
            SECRET_IN_URI
                    .matcher(value)
                    .results()
                    .forEach(found -> secrets.add(found.group(found.group(1) == null ? 2 : 1)));
        });
        String clean = message;
        for (String secret : secrets) {
            clean = secret.isEmpty() ? clean : clean.replace(secret, "***");
        }
        return clean;
    }

    /** The one that is made last is the table's, and gets the new credentials. */
    @Override
    public LakeStorage usualStorage(List<String> otherNames) {
        storage = new LakeStorage(metadata().location(), otherNames, dataSettings);
        return storage;
    }

    @Override
    public LakeStorage storage() {
        return usualStorage(List.of());
    }

    /** Vended credentials expire and seldom allow writing, so the index gets only the store's address from the catalog. */
    @Override
    public Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>(dataSettings);
        settings.keySet().removeAll(StorageFileIO.CREDENTIALS);
        settings.putAll(StorageFileIO.settingsOf(options.catalog()));
        return settings;
    }
}
