package dev.winnow.cli.filter;

import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.FileArgument;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.keys.KeyFile;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import dev.winnow.filter.BloomFilter;
import dev.winnow.filter.ScalableFilter;
import dev.winnow.filter.SplitBlockFilter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Build and use a Bloom filter for a list, such as passwords or URLs.",
            "It needs no table. Every line that is not empty is a key, exactly as it is."
        },
        subcommands = {FilterCommand.Build.class, FilterCommand.Check.class, FilterCommand.Info.class},
        footer = {
            "  winnow filter build leaked.bloom --keys leaked.txt --fpp 0.001",
            "  winnow filter check leaked.bloom --keys candidates.txt",
            "  winnow filter info leaked.bloom"
        })
public final class FilterCommand implements Action {
    private static final String KEYS = "A file with one key per line. Use - for standard input.";

    @Override
    public void run(Console console) {
        throw new UsageException(
                "Say what to do: filter build, filter check or filter info. See 'winnow filter --help'.");
    }

    @Command(
            name = "build",
            description = {
                "Make a filter from a list.",
                "Only you can read the file. An existing file is replaced only if it is a filter."
            },
            footer = {
                "  winnow filter build leaked.bloom --keys leaked.txt --fpp 0.001",
                "  zcat urls.gz | winnow filter build seen.bloom --keys - --items 5000000"
            })
    static final class Build implements Action {
        /** A small filter's rate is partly luck, which is no reason to warn. */
        private static final double TOLERANCE = 1.5;

        @Parameters(paramLabel = "FILTER", description = "The file to write.")
        Path file = Path.of("");

        @Option(names = "--keys", required = true, paramLabel = "FILE", description = KEYS)
        String keyFile = "";

        @Option(
                names = "--fpp",
                paramLabel = "P",
                description = "The false-positive rate: the chance that a key outside the list passes (default: 0.01).")
        double fpp = 0.01;

        @Option(
                names = "--items",
                paramLabel = "N",
                description = "The number of distinct keys. By default a file is counted first, and for a pipe the"
                        + " filter grows as needed.")
        @Nullable
        Long items;

        @Mixin
        ReportFormat format = new ReportFormat();

        @Override
        public void run(Console console) {
            BloomFilter.checkTarget(file);
            BloomFilter filter = emptyFilter(console);
            forEachKey(keyFile, console, filter::add);
            filter.write(file);
            if (filter.fill() == 0) {
                console.messages().warning("The list has no keys, so the filter says that every key is absent.");
            } else if (items != null && filter.estimatedFpp() > TOLERANCE * fpp && filter.estimatedItems() > items) {
                console.messages()
                        .warning("The list has more keys than --items says, so the false-positive rate is "
                                + Amounts.rounded(filter.estimatedFpp()) + ". Raise --items, or leave it out.");
            }
            describe(filter, format, console.out());
        }

        private BloomFilter emptyFilter(Console console) {
            if (items != null) {
                return SplitBlockFilter.create(items, fpp);
            }
            // Made first, so that a wrong fpp fails before the counting.
            BloomFilter growing = ScalableFilter.create(fpp);
            if (keyFile.equals("-") || !Files.isRegularFile(Path.of(keyFile))) {
                return growing;
            }
            return SplitBlockFilter.create(forEachKey(keyFile, console, key -> {}), fpp);
        }
    }

    @Command(
            name = "check",
            description = {"Print the keys that may be in the filter's list.", "All other keys are certainly absent."},
            footer = "  winnow filter check seen.bloom --keys found.txt --absent")
    static final class Check implements Action {
        @Parameters(paramLabel = "FILTER", description = "A file from 'winnow filter build'.")
        Path file = Path.of("");

        @Option(names = "--keys", required = true, paramLabel = "FILE", description = KEYS)
        String keyFile = "";

        @Option(names = "--absent", description = "Print the keys that are certainly absent instead.")
        boolean absent;

        @Override
        public void run(Console console) {
            BloomFilter filter = BloomFilter.read(file);
            forEachKey(keyFile, console, key -> {
                if (filter.mightContain(key) != absent) {
                    console.out().record(key);
                }
            });
        }
    }

    @Command(
            name = "info",
            description = "Check a filter for damage, and print its size and false-positive rate.",
            footer = "  winnow filter info seen.bloom")
    static final class Info implements Action {
        @Parameters(paramLabel = "FILTER", description = "A file from 'winnow filter build'.")
        Path file = Path.of("");

        @Mixin
        ReportFormat format = new ReportFormat();

        @Override
        public void run(Console console) {
            describe(BloomFilter.read(file), format, console.out());
        }
    }

    private static long forEachKey(String keyFile, Console console, Consumer<String> handler) {
        return KeyFile.open(new FileArgument(keyFile, console.in()), file -> KeyFile.forEachLine(file, handler));
    }

    private static void describe(BloomFilter filter, ReportFormat format, Output out) {
        ScalableFilter chain = filter instanceof ScalableFilter scalable ? scalable : null;
        String kind = chain == null ? "split-block" : "scalable";
        int stages = chain == null ? 1 : chain.stages();
        long items = filter.estimatedItems();
        boolean full = items == Long.MAX_VALUE;
        if (format.isJson()) {
            new JsonObject()
                    .with("kind", kind)
                    .with("stages", stages)
                    .with("bytes", filter.sizeInBytes())
                    .with("fill", filter.fill())
                    .with("estimated_items", full ? null : items)
                    .with("estimated_fpp", filter.estimatedFpp())
                    .print(out);
            return;
        }
        out.line("Kind:                " + kind + (chain == null ? "" : ", " + Amounts.count(stages, "stage")));
        out.line("Size:                " + Amounts.bytes(filter.sizeInBytes()));
        out.line("Bits set:            " + Amounts.rounded(100 * filter.fill()) + "%");
        out.line("Distinct keys:       " + (full ? "too many to tell" : "about " + Amounts.count(items)));
        out.line("False-positive rate: " + Amounts.rounded(filter.estimatedFpp()));
    }
}
