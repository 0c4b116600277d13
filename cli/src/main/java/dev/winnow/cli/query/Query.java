package dev.winnow.cli.query;

import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableChangedException;
import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.FileArgument;
import dev.winnow.cli.command.PredicateArgument;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.keys.KeyFile;
import dev.winnow.cli.keys.KeyList;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.spi.CsvFile;
import dev.winnow.scan.Scan;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The table and the condition that find, explain and files share. */
public final class Query {
    public static final int ATTEMPTS = 5;

    @Mixin
    public TableArguments table = new TableArguments();

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PREDICATE",
            description = "A condition in SQL. Strings take single quotes, and names double quotes or backticks.")
    @Nullable
    public String predicate;

    @Option(
            names = "--keys",
            paramLabel = "FILE",
            order = 50,
            description = "Look up the keys in FILE, which has one per line or is CSV. Use - for standard input.")
    @Nullable
    String keyFile;

    @Option(
            names = "--column",
            paramLabel = "NAME",
            order = 51,
            description = "The column to look the keys up in, or an expression such as \"trim(code)\".")
    @Nullable
    String keyColumn;

    @Option(names = "--ignore-case", order = 54, description = "Match the keys in any letter case.")
    boolean ignoreCase;

    @Mixin
    KeyOptions keyOptions = new KeyOptions();

    @Option(names = "--no-index", order = 61, description = "Do not use the index. The result is the same.")
    boolean noIndex;

    /** Those of the latest plan. */
    private KeyList.Readings keyReadings = KeyList.Readings.NONE;

    public ZoneId zone() {
        return keyOptions.zone();
    }

    /** Plans the query and hands the plan over; again on a new snapshot, if a file changes before any output. */
    public void run(Console console, Consumer<Plan> printer) {
        checkOptions();
        Predicate condition = predicate == null ? Predicate.all() : parse(predicate, console);
        TableOptions options = TableOptions.defaults().withTimeZone(zone());
        Table opened = table.open(console, noIndex ? options.withoutIndex() : options);
        // A pipe can be read only once, so the keys are kept for another attempt.
        byte[] keyBytes = keyFile == null ? new byte[0] : KeyFile.bytes(new FileArgument(keyFile, console.in()));
        for (int attempt = 1; ; attempt++) {
            try {
                Snapshot snapshot = opened.snapshot();
                Optional<String> whyUnindexed = snapshot.whyUnindexed();
                if (attempt == 1 && whyUnindexed.isPresent()) {
                    console.messages().warning(whyUnindexed.get());
                }
                printer.accept(plan(console, snapshot, condition, keyBytes));
                return;
            } catch (TableChangedException e) {
                if (attempt == ATTEMPTS || !console.out().retract()) {
                    throw e;
                }
            }
        }
    }

    private Predicate parse(String text, Console console) {
        try {
            return PredicateArgument.parse(text);
        } catch (UsageException problem) {
            throw OtherSql.explain(text, problem, table, console);
        }
    }

    /** Prints the keys of the key file that none of the plan's matches has. */
    void printUnmatched(Plan plan, Output out) {
        String column = Objects.requireNonNull(keyColumn);
        BitSet found = Scan.of(plan, List.of()).keysFound(some -> oneOf(column, some), keyReadings.values());
        keyReadings.print(found::get, false, out);
    }

    private Plan plan(Console console, Snapshot snapshot, Predicate condition, byte[] keyBytes) {
        String column = keyColumn;
        if (keyFile == null || column == null) {
            return snapshot.plan(condition);
        }
        return KeyFile.read(
                new FileArgument(keyFile, console.in()),
                new ByteArrayInputStream(keyBytes),
                text -> planKeys(console, snapshot, condition, column, text));
    }

    private Plan planKeys(Console console, Snapshot snapshot, Predicate condition, String column, CsvFile text)
            throws IOException {
        // FALSE spares the plan the work of looking the keys up.
        KeyList keys = new KeyList(
                List.of(column),
                text,
                values -> snapshot.plan(oneOf(column, values).and(new Predicate.Constant(false))));
        keyOptions.read(text, keys);
        KeyList.Batch all = keys.take();
        keyReadings = all.readings();
        Plan plan = all.use(values -> snapshot.plan(oneOf(column, values).and(condition)));
        keys.warn(
                console.messages()::warning,
                key -> snapshot.plan(oneOf(column, List.of(key))).count() > 0);
        return plan;
    }

    private Predicate oneOf(String column, List<?> values) {
        return ignoreCase ? Predicate.inIgnoringCase(column, values) : Predicate.in(column, values);
    }

    private void checkOptions() {
        if (keyFile == null && ignoreCase) {
            throw new UsageException(
                    "--ignore-case goes with --keys FILE. In a predicate, use ILIKE or lower(column).");
        }
        if (keyFile == null && (keyColumn != null || keyOptions.describesFile())) {
            throw new UsageException("--column, --keys-header and --keys-verbatim go with --keys FILE."
                    + " To choose the columns that find prints, use --columns.");
        }
        if (keyFile == null && predicate == null) {
            throw new UsageException("Give a predicate such as \"id = 7\" (TRUE for all rows), or --keys.");
        }
        if (keyFile != null && keyColumn == null) {
            throw new UsageException("--keys needs --column NAME, which says where to look the keys up.");
        }
        keyOptions.check();
    }
}
