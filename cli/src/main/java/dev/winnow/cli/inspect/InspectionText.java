package dev.winnow.cli.inspect;

import dev.winnow.Inspection;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.TablePrinter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An inspection for people. Every line goes through {@link Output#line}, since a file's texts may hold anything. */
record InspectionText(Inspection file, Output out) {
    private static final int LONGEST_BOUND = 32;
    private static final String NONE = "-";

    void print(String name, List<String> probes) {
        out.line(name + ": " + file.format() + ", " + Amounts.bytes(file.bytes()) + ", "
                + Amounts.count(file.rows(), "row") + " in "
                + Amounts.count(file.groups().size(), groupNoun()));
        out.line("Writer: " + (file.writer().isEmpty() ? "not stated" : file.writer()));
        out.line("");
        out.line("Schema");
        file.columns().forEach(column -> out.line("  " + column.name() + " " + column.type()));
        for (int number = 0; number < file.groups().size(); number++) {
            printGroup(number, file.groups().get(number));
        }
        for (int number = 0; number < probes.size(); number++) {
            printProbe(probes.get(number), file.probes().get(number));
        }
    }

    private void printGroup(int number, Inspection.Group group) {
        out.line("");
        out.line((isOrc() ? "Stripe " : "Row group ") + number + ": " + Amounts.count(group.rows(), "row"));
        if (group.chunks().isEmpty()) {
            return;
        }
        TablePrinter table = TablePrinter.report(
                out,
                7,
                "column",
                "statistics",
                "min",
                "max",
                "page index",
                "dictionary",
                "Bloom filter",
                "nulls",
                "size");
        for (Inspection.Chunk chunk : group.chunks()) {
            Inspection.Statistics statistics = chunk.statistics();
            Long nulls = statistics.nulls();
            table.row(List.of(
                    chunk.column().name(),
                    statistics.trust().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                    bound(statistics.min()),
                    bound(statistics.max()),
                    pageIndex(chunk),
                    chunk.dictionary() ? "all values" : NONE,
                    filter(chunk.filter()),
                    nulls == null ? NONE : Amounts.count(nulls),
                    chunk.bytes() == 0 ? NONE : Amounts.bytes(chunk.bytes())));
        }
        table.finish();
        for (Inspection.Chunk chunk : group.chunks()) {
            Inspection.Filter filter = chunk.filter();
            if (filter != null && filter.obstacle() != null) {
                out.line("The filter of " + chunk.column().name() + " is not used: " + filter.obstacle() + ".");
            }
        }
    }

    private static Object bound(@Nullable Object value) {
        if (value instanceof String text && text.codePointCount(0, text.length()) > LONGEST_BOUND) {
            return text.substring(0, text.offsetByCodePoints(0, LONGEST_BOUND)) + "...";
        }
        if (value instanceof byte[] bytes && bytes.length > LONGEST_BOUND / 2) {
            return "X'" + HexFormat.of().withUpperCase().formatHex(bytes, 0, LONGEST_BOUND / 2) + "...";
        }
        return value == null ? NONE : value;
    }

    private String pageIndex(Inspection.Chunk chunk) {
        if (chunk.indexedPages() == 0) {
            return NONE;
        }
        return Amounts.count(chunk.indexedPages(), isOrc() ? "stride" : "page")
                + (chunk.pageBounds() ? "" : ", no bounds");
    }

    private static String filter(Inspection.@Nullable Filter filter) {
        if (filter == null || filter.count() == 0) {
            return filter == null ? NONE : "damaged";
        }
        return Amounts.bytes(filter.bytes()) + ", " + Amounts.rounded(100 * filter.fill()) + "% full, fpp "
                + (filter.fpp() < 1e-6 ? "< 0.000001" : Amounts.rounded(filter.fpp()));
    }

    private void printProbe(String text, Inspection.Probe probe) {
        out.line("");
        out.line("Probe " + text);
        TablePrinter table = TablePrinter.report(
                out, 5, groupNoun(), "statistics", "page index", "dictionary", "Bloom filter", "rows kept");
        long rowsKept = 0;
        int groupsKept = 0;
        for (int number = 0; number < probe.groups().size(); number++) {
            Inspection.Kept kept = probe.groups().get(number);
            long rows = file.groups().get(number).rows();
            table.row(List.of(
                    String.valueOf(number),
                    verdict(kept.statistics(), rows),
                    verdict(kept.pageIndex(), rows),
                    verdict(kept.dictionary(), rows),
                    verdict(kept.bloomFilter(), rows),
                    Amounts.count(kept.all())));
            rowsKept += kept.all();
            groupsKept += kept.all() == 0 ? 0 : 1;
        }
        table.finish();
        out.line("Together they keep " + Amounts.part(groupsKept, file.groups().size(), groupNoun()) + " and "
                + Amounts.part(rowsKept, file.rows(), "row") + ".");
    }

    private static String verdict(@Nullable Long kept, long rows) {
        if (kept == null) {
            return NONE;
        }
        return kept == 0 ? "skips" : kept == rows ? "keeps" : "keeps " + Amounts.count(kept);
    }

    private boolean isOrc() {
        return file.format().equals("ORC");
    }

    private String groupNoun() {
        return isOrc() ? "stripe" : "row group";
    }
}
