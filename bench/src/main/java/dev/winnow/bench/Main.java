package dev.winnow.bench;

import dev.winnow.bench.data.Workloads;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Race;
import dev.winnow.bench.measure.Report;
import dev.winnow.bench.suite.BuildSuite;
import dev.winnow.bench.suite.CallsSuite;
import dev.winnow.bench.suite.CommandsSuite;
import dev.winnow.bench.suite.FilterSuite;
import dev.winnow.bench.suite.LakesSuite;
import dev.winnow.bench.suite.LookupSuite;
import dev.winnow.bench.suite.NativeSuite;
import dev.winnow.bench.suite.PythonSuite;
import dev.winnow.bench.suite.RemoteSuite;
import dev.winnow.bench.suite.ScaleSuite;
import dev.winnow.bench.suite.ServeSuite;
import dev.winnow.bench.suite.Setup;
import dev.winnow.bench.suite.ShapesSuite;
import dev.winnow.bench.suite.SparkSuite;
import dev.winnow.bench.suite.TextSuite;
import dev.winnow.bench.suite.TrinoSuite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bench/run}. */
@Command(name = "bench/run", description = "Times Winnow against its peers. Exits with 1 if a target is missed.")
public final class Main implements Callable<Integer> {
    private enum Suite {
        LOOKUP,
        BUILD,
        FILTER,
        NATIVE,
        PYTHON,
        REMOTE,
        SCALE,
        SERVE,
        SPARK,
        TRINO,
        TEXT,
        LAKES,
        SHAPES,
        COMMANDS,
        CALLS
    }

    @Parameters(index = "0", paramLabel = "SUITE", description = "One of ${COMPLETION-CANDIDATES}, in any letter case.")
    private Suite suite = Suite.LOOKUP;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "ROW-FILTER",
            description = "A regular expression. Only the rows with a match in their name run.")
    private Pattern filter = Pattern.compile("");

    @Option(names = "--quick", description = "Check that the suite works, with too few repetitions to quote.")
    private boolean quick;

    @Option(
            names = "--shrink",
            paramLabel = "N",
            description = "Divide the file counts of scale, text and lakes by N, up to 100.")
    private int shrink = 1;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (shrink < 1 || shrink > 100) {
            System.err.println("--shrink must be from 1 to 100, not " + shrink + ".");
            return ExitCode.USAGE;
        }
        Path root = Path.of(System.getProperty("winnow.root", "."));
        Path data = Path.of(System.getenv().getOrDefault("WINNOW_BENCH_DATA", root + "/bench/target/data"));
        Workloads workloads = new Workloads(root, data.toAbsolutePath());
        List<Case> all = cases(new Setup(root, workloads, new Race(quick, workloads::loadIntoPageCache)));
        List<Case> chosen = all.stream()
                .filter(each -> filter.matcher(each.name()).find())
                .map(each -> new Case(each.name(), () -> {
                    workloads.startCase();
                    return each.measurement().call();
                }))
                .toList();
        if (chosen.isEmpty()) {
            System.err.println("No row matches '" + filter + "'. The rows are "
                    + String.join(", ", all.stream().map(Case::name).toList()) + ".");
            return ExitCode.USAGE;
        }
        if (quick || shrink > 1) {
            System.out.println("A trial run: these figures are not comparable with the targets.\n");
        }
        boolean passed = switch (suite) {
            case COMMANDS -> Report.runAsGrid("Command", chosen, System.out);
            case CALLS -> Report.runAsGrid("Call", chosen, System.out);
            default -> Report.run(chosen, System.out);
        };
        return passed ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private List<Case> cases(Setup setup) {
        return switch (suite) {
            case LOOKUP -> new LookupSuite(setup).cases();
            case BUILD -> new BuildSuite(setup).cases();
            case FILTER -> new FilterSuite(setup, quick).cases();
            case NATIVE -> new NativeSuite(setup).cases();
            case PYTHON -> new PythonSuite(setup).cases();
            case SERVE -> new ServeSuite(setup, quick).cases();
            case SPARK -> new SparkSuite(setup).cases();
            case TRINO -> new TrinoSuite(setup).cases();
            case REMOTE -> new RemoteSuite(setup).cases();
            case SCALE -> new ScaleSuite(setup, shrink).cases();
            case TEXT -> new TextSuite(setup, shrink).cases();
            case LAKES -> new LakesSuite(setup, shrink).cases();
            case SHAPES -> new ShapesSuite(setup).cases();
            case COMMANDS -> new CommandsSuite(setup).cases();
            case CALLS -> new CallsSuite(setup).cases();
        };
    }
}
