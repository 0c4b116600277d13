package dev.winnow.sql;

import dev.winnow.RewriteOptions.Arranger;
import dev.winnow.cli.spi.Clusterer;
import java.util.List;
import java.util.function.Consumer;

/** Gives {@code winnow rewrite} its clustering. The rewrite adds the filters afterwards, sized for each row group. */
public final class SparkClusterer implements Clusterer {
    @Override
    public Arranger sorting(List<String> columns, Consumer<String> warnings) {
        return arranger(Layout.sortedBy(columns), warnings);
    }

    @Override
    public Arranger zOrdering(List<String> columns, Consumer<String> warnings) {
        return arranger(Layout.zOrderedBy(columns), warnings);
    }

    @Override
    public Arranger bucketing(List<String> columns, int buckets, Consumer<String> warnings) {
        return arranger(Layout.bucketedBy(columns, buckets), warnings);
    }

    private static Arranger arranger(Layout layout, Consumer<String> warnings) {
        return (source, target) -> Clustering.write(source, target, layout, warnings);
    }
}
