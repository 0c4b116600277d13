package dev.winnow.cli.command;

import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.spi.storage.IoFailures;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.commons.text.StringSubstitutor;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a lake's tables and indexes are, and which of a table's files are meant. */
public final class LakeOptions {
    public static final String SKIP_UNFINISHED = "Leave out files that a writer has not finished, with a warning.";

    @Option(
            names = "--index-root",
            paramLabel = "DIR",
            order = 102,
            description = "Keep each table's index under DIR (default: WINNOW_INDEX_ROOT).")
    @Nullable
    public String indexRoot;

    @Option(
            names = "--as-of",
            paramLabel = "WHEN",
            order = 103,
            description = "Read an Iceberg or Delta table as of this snapshot, version, time, branch or tag.")
    @Nullable
    public String asOf;

    @Option(
            names = "--catalog",
            paramLabel = "FILE",
            order = 104,
            description = "Look the table up by name in the Iceberg catalog that FILE describes.")
    @Nullable
    public String catalog;

    @Option(names = "--skip-unfinished", order = 105, description = SKIP_UNFINISHED)
    public boolean skipUnfinished;

    TableOptions applyTo(TableOptions given) {
        TableOptions options = skipUnfinished ? given.withoutUnfinishedFiles() : given;
        String root = root();
        TableOptions rooted = root == null ? options : options.withIndexRoot(root);
        TableOptions dated = asOf == null ? rooted : rooted.asOf(asOf);
        return catalog == null ? dated : dated.withCatalog(properties(catalog));
    }

    private @Nullable String root() {
        String root = indexRoot != null ? indexRoot : System.getenv("WINNOW_INDEX_ROOT");
        return root == null || root.isEmpty() ? null : root;
    }

    /** The same options for another shell, which may have another directory and environment. */
    LakeOptions anywhere() {
        LakeOptions copy = new LakeOptions();
        String root = root();
        copy.indexRoot = root == null ? null : TableArguments.absolute(root);
        copy.asOf = asOf;
        copy.skipUnfinished = skipUnfinished;
        copy.catalog = catalog == null ? null : TableArguments.absolute(catalog);
        return copy;
    }

    /** The options as they were given. */
    List<String> words() {
        List<String> words = new ArrayList<>();
        if (indexRoot != null) {
            words.addAll(List.of("--index-root", indexRoot));
        }
        if (asOf != null) {
            words.addAll(List.of("--as-of", asOf));
        }
        if (catalog != null) {
            words.addAll(List.of("--catalog", catalog));
        }
        if (skipUnfinished) {
            words.add("--skip-unfinished");
        }
        return words;
    }

    private static Map<String, String> properties(String file) {
        Properties read = new Properties();
        try (Reader text = Files.newBufferedReader(Path.of(file))) {
            read.load(text);
        } catch (IOException | IllegalArgumentException e) {
            throw new UsageException("Cannot read the catalog's properties from " + file + ": " + IoFailures.reason(e)
                    + ". Name a file with lines such as type=rest.");
        }
        StringSubstitutor environment = new StringSubstitutor(name -> {
                    String value = System.getenv(name);
                    if (value == null) {
                        throw new UsageException(
                                file + " uses the variable " + name + ", which is not set. Export it.");
                    }
                    return value;
                })
                .setVariablePrefix("${env:")
                .setDisableSubstitutionInValues(true);
        Map<String, String> properties = new HashMap<>();
        for (String name : read.stringPropertyNames()) {
            properties.put(name, environment.replace(read.getProperty(name).strip()));
        }
        return properties;
    }
}
