package dev.winnow.cli.upkeep;

import dev.winnow.BuildOptions;
import dev.winnow.cli.command.PredicateArgument;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The part of a table that a build is limited to. */
final class Partitions {
    @Option(
            names = "--where",
            paramLabel = "PREDICATE",
            order = 80,
            description = "Index only the partitions that match a predicate, such as \"day >= '2024-11-01'\".")
    @Nullable
    String where;

    BuildOptions limit(BuildOptions options) {
        return where == null ? options : options.withPartitions(PredicateArgument.parse(where));
    }
}
