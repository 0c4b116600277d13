package dev.winnow.advice;

import dev.winnow.Advice;
import dev.winnow.Advice.Action;
import dev.winnow.Advice.Step;
import dev.winnow.IndexStatus;
import dev.winnow.advice.Candidate.Form;
import dev.winnow.advice.CostModel.Held;
import dev.winnow.log.Shape;
import dev.winnow.spi.text.Names;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Turns the difference between the chosen indexes and the table's own into steps, each with its reason.
 *
 * @param useful the candidates that would be chosen, but for the budget or each other
 */
record Steps(Study study, List<Candidate> useful, List<Held> chosen, long queries, long seekPointBytes) {
    private static final int MAX_NOTES = 5;

    /** What can be said without knowing any query. */
    static Advice ofUpkeep(List<IndexStatus> indexes, long seekPointBytes) {
        List<Step> steps = new ArrayList<>();
        for (IndexStatus index : indexes) {
            if (index.upkeep() != IndexStatus.Upkeep.NONE) {
                steps.add(upkeep(index, index.bytes(), 0));
            }
        }
        return new Advice(
                steps, 0, 0, indexes.stream().mapToLong(IndexStatus::bytes).sum(), seekPointBytes, List.of());
    }

    Advice advice() {
        List<Held> kept = new ArrayList<>(chosen);
        List<Candidate> spare = new ArrayList<>(study.candidates().stream()
                .filter(index -> index.existing() != null)
                .filter(index ->
                        chosen.stream().noneMatch(held -> held.index().keys().equals(index.keys())))
                .sorted(Comparator.comparingLong(index -> index.forms().get(0).bytes()))
                .toList());
        // The zone maps go with the last index, so the smallest stays if the queries need them.
        if (kept.isEmpty()
                && !spare.isEmpty()
                && useful.isEmpty()
                && study.queries().stream().anyMatch(this::needsZoneMaps)) {
            kept.add(Held.narrowest(spare.remove(0)));
        }
        List<Step> steps = new ArrayList<>(builds(kept));
        steps.addAll(new ClusteringAdvice(study, useful, kept).steps());
        steps.sort(Comparator.comparingLong(Step::savedBytesPerQuery).reversed());
        spare.forEach(index -> steps.add(drop(index)));
        return new Advice(
                steps,
                queries,
                Math.round(study.bytesPerQuery(asTheyAre(study.candidates()))),
                Advisor.sizeOf(kept),
                kept.isEmpty() ? 0 : seekPointBytes,
                notes());
    }

    /** Without these, advice that has nothing to create would leave it open why the queries are slow. */
    private List<String> notes() {
        Map<String, Double> shares = new LinkedHashMap<>();
        for (Observation query : study.queries()) {
            if (study.candidates().stream().noneMatch(index -> study.model().uses(query.shape(), index))) {
                query.shape().predicates().stream()
                        .filter(test -> !study.model().schema().isOnPartition(test))
                        .flatMap(test -> whyUnserved(test).stream())
                        .distinct()
                        .forEach(why -> shares.merge(why, query.weight(), Double::sum));
            }
        }
        return shares.entrySet().stream()
                .limit(MAX_NOTES)
                .map(why -> "No index can help the " + percent(why.getValue()) + " of the queries that " + why.getKey())
                .toList();
    }

    private static Optional<String> whyUnserved(Shape test) {
        String column = Names.excerpt(String.join(".", test.column()));
        return switch (test.operator()) {
            case LIKE ->
                Optional.of(
                        "search " + column
                                + " for too little text: an index on ngrams needs 5 characters in a row, and one on tokens a whole word.");
            case NOT ->
                Optional.of("exclude values of " + column + ": an index only finds the rows that have a value.");
            default -> Optional.empty();
        };
    }

    private boolean needsZoneMaps(Observation query) {
        return query.files() < 0.5
                && !query.shape().predicates().stream().allMatch(study.model().schema()::isOnPartition);
    }

    /** Each saving is on top of the greater ones, so that they add up. */
    private List<Step> builds(List<Held> wanted) {
        List<Held> now = asTheyAre(wanted.stream().map(Held::index).toList());
        List<Held> pending =
                new ArrayList<>(wanted.stream().filter(Steps::needsWork).toList());
        List<Step> steps = new ArrayList<>();
        while (!pending.isEmpty()) {
            List<Held> before = now;
            pending.sort(Comparator.comparingDouble(held -> study.bytesPerQuery(with(before, held))));
            // The sides of an OR save nothing one by one, so they are taken together and share what they save.
            int count = 0;
            double saved;
            do {
                now = with(now, pending.get(count++));
                saved = study.bytesPerQuery(before) - study.bytesPerQuery(now);
            } while (saved <= 0
                    && count < pending.size()
                    && pending.get(count).index().existing() == null);
            for (Held held : pending.subList(0, count)) {
                steps.add(build(held, wanted, Math.round(Math.max(0, saved) / count)));
            }
            pending.subList(0, count).clear();
        }
        return steps;
    }

    private static boolean needsWork(Held held) {
        IndexStatus existing = held.index().existing();
        return existing == null || existing.upkeep() != IndexStatus.Upkeep.NONE || isWidened(held);
    }

    private static boolean isWidened(Held held) {
        return !held.form().equals(held.index().forms().get(0));
    }

    private static List<Held> with(List<Held> indexes, Held changed) {
        return Stream.concat(without(indexes, changed.index()).stream(), Stream.of(changed))
                .toList();
    }

    private static List<Held> without(List<Held> indexes, Candidate index) {
        return indexes.stream()
                .filter(held -> !held.index().keys().equals(index.keys()))
                .toList();
    }

    /** Those that exist, with the rows that they lack and the false positives that they have now. */
    private List<Held> asTheyAre(List<Candidate> candidates) {
        CostModel.Size table = study.model().table();
        List<Held> indexes = new ArrayList<>();
        for (Candidate index : candidates) {
            IndexStatus status = index.existing();
            if (status != null) {
                Form form = index.forms().get(0);
                double waste = 1 - (double) status.rowsCovered() / table.rows() + status.wastedZones() / table.zones();
                indexes.add(new Held(index, new Form(form.fpp(), form.bits(), status.bytes(), waste)));
            }
        }
        return indexes;
    }

    private Step build(Held held, List<Held> all, long saved) {
        Candidate index = held.index();
        IndexStatus existing = index.existing();
        if (existing != null && !isWidened(held)) {
            return upkeep(existing, held.form().bytes(), saved);
        }
        String effect = effect(index, existing == null ? without(all, index) : with(all, Held.narrowest(index)), all);
        return new Step(
                existing == null ? Action.CREATE : Action.REBUILD,
                index.keys().columnNames(),
                Optional.ofNullable(existing).map(IndexStatus::name),
                Optional.of(index.keys().toSpec(held.form().fpp())),
                OptionalDouble.of(study.promise(index.keys(), held.form())),
                held.form().bytes(),
                saved,
                existing != null
                        ? "Its fpp is too high for the queries. With a lower one, " + effect
                        : percent(study.shareUsing(index)) + " of the queries look it up. With the index, " + effect
                                + (held.form().fpp().isPresent() ? " The fpp is raised to fit the budget." : ""));
    }

    private String effect(Candidate index, List<Held> before, List<Held> after) {
        double from = rowsRead(index, before);
        double to = rowsRead(index, after);
        return to < 0.9 * from
                ? "they read " + percent(to) + " of the rows instead of " + percent(from) + "."
                : "they open fewer files to ask the files' own filters, dictionaries and statistics.";
    }

    /** The share of the table that the queries which can use an index read. */
    private double rowsRead(Candidate index, List<Held> indexes) {
        return study.queries().stream()
                        .filter(query -> study.model().uses(query.shape(), index))
                        .mapToDouble(query -> query.weight()
                                * study.model().of(query, indexes).rows())
                        .sum()
                / study.shareUsing(index);
    }

    private static Step upkeep(IndexStatus index, long bytes, long saved) {
        boolean refresh = index.upkeep() == IndexStatus.Upkeep.REFRESH;
        return new Step(
                refresh ? Action.REFRESH : Action.REBUILD,
                index.columns(),
                Optional.of(index.name()),
                Optional.empty(),
                index.fpp(),
                bytes,
                saved,
                refresh
                        ? "Some files are new or changed, and every lookup reads them without the index."
                        : String.format(
                                Locale.ROOT,
                                "The table has outgrown the index: a lookup reads %.2f zones in vain.",
                                index.wastedZones()));
    }

    private Step drop(Candidate index) {
        IndexStatus existing = Objects.requireNonNull(index.existing());
        String reason;
        if (study.shareUsing(index) == 0) {
            reason = queries == 1
                    ? "The one query does not use it."
                    : String.format(Locale.ROOT, "None of the %,d queries uses it.", queries);
        } else if (useful.stream().anyMatch(other -> other.keys().equals(index.keys()))) {
            reason = "It helps, but does not fit the budget beside what saves more.";
        } else if (study.model().isInOrder(index)) {
            reason = "The column is in order, so the zone maps find its values without this index.";
        } else {
            reason = "It does not help: the queries that use it read "
                    + percent(rowsRead(index, List.of(Held.narrowest(index)))) + " of the rows with it, and "
                    + percent(rowsRead(index, List.of())) + " without.";
        }
        return new Step(
                Action.DROP,
                existing.columns(),
                Optional.of(existing.name()),
                Optional.empty(),
                existing.fpp(),
                existing.bytes(),
                0,
                reason);
    }

    /** To two significant digits. */
    static String percent(double share) {
        return share > 0.995
                ? "100%"
                : new BigDecimal(100 * share, new MathContext(2))
                                .stripTrailingZeros()
                                .toPlainString() + "%";
    }
}
