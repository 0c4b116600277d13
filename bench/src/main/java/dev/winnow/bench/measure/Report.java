package dev.winnow.bench.measure;

import dev.winnow.bench.measure.Result.Verdict;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs cases and prints their results as a Markdown table. */
public final class Report {
    private Report() {}

    /** Whether every case ran, returned the right rows and met its targets. */
    public static boolean run(List<Case> cases, PrintStream out) {
        List<String> lines = new ArrayList<>();
        boolean passed = true;
        for (Case each : cases) {
            System.err.println(each.name());
            for (Result result : measure(each)) {
                passed &= passed(result);
                lines.add(line(each.name(), result));
            }
        }
        out.println("| Row | Measure | Winnow | Against | Ratio | Target | Verdict |");
        out.println("|---|---|---|---|---|---|---|");
        lines.forEach(out::println);
        return passed;
    }

    /** The same for cases that measure the same things without peers: each case is a column, and each measure a row. */
    public static boolean runAsGrid(String heading, List<Case> cases, PrintStream out) {
        Map<String, String[]> rows = new LinkedHashMap<>();
        boolean passed = true;
        for (int column = 0; column < cases.size(); column++) {
            System.err.println(cases.get(column).name());
            for (Result result : measure(cases.get(column))) {
                passed &= passed(result);
                String[] cells = rows.computeIfAbsent(
                        result.measure(),
                        unused -> Collections.nCopies(cases.size(), "").toArray(String[]::new));
                cells[column] = result.winnow().isEmpty() ? verdict(result) : result.winnow();
            }
        }
        out.println(line(heading, cases.stream().map(Case::name).toList()));
        out.println("|---|" + "--:|".repeat(cases.size()));
        rows.forEach((measure, cells) -> out.println(line(measure, List.of(cells))));
        return passed;
    }

    private static boolean passed(Result result) {
        return result.verdict() != Verdict.MISSED && result.verdict() != Verdict.FAILED;
    }

    private static List<Result> measure(Case each) {
        try {
            return each.measurement().call();
        } catch (Exception failure) {
            // The other cases are still worth their minutes.
            System.getLogger(Report.class.getName()).log(System.Logger.Level.ERROR, each.name() + " failed", failure);
            return List.of(Result.failed(failure.toString().lines().findFirst().orElse("")));
        }
    }

    private static String line(String name, Result result) {
        return line(
                "`" + name + "`",
                List.of(
                        result.measure(),
                        result.winnow(),
                        result.peer(),
                        result.ratio(),
                        result.target(),
                        verdict(result)));
    }

    private static String line(String first, List<String> others) {
        return Stream.concat(Stream.of(first), others.stream())
                .map(cell -> cell.replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |"));
    }

    private static String verdict(Result result) {
        return result.verdict().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
