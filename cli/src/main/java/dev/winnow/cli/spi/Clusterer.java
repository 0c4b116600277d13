package dev.winnow.cli.spi;

import dev.winnow.RewriteOptions;
import java.util.List;
import java.util.function.Consumer;

/** Clusters a table on Spark. It is found as a service, so that no other command needs Spark's jars. */
public interface Clusterer {
    RewriteOptions.Arranger sorting(List<String> columns, Consumer<String> warnings);

    RewriteOptions.Arranger zOrdering(List<String> columns, Consumer<String> warnings);

    RewriteOptions.Arranger bucketing(List<String> columns, int buckets, Consumer<String> warnings);
}
