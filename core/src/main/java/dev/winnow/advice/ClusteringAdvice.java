package dev.winnow.advice;

import dev.winnow.Advice.Action;
import dev.winnow.Advice.Step;
import dev.winnow.advice.CostModel.Held;
import dev.winnow.log.Shape;
import dev.winnow.log.Shape.Operator;
import dev.winnow.spi.text.Names;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Finds the queries that match few rows but must read many whatever the indexes, because those rows are scattered.
 *
 * @param useful every index that would help, whether or not it fits the budget
 */
record ClusteringAdvice(Study study, List<Candidate> useful, List<Held> chosen) {
    private static final double MIN_SHARE_READ = 0.25;
    private static final double MIN_GAIN = 4;
    private static final int MAX_STEPS = 3;

    /** The sums over some queries, each by its weight. */
    private record Gain(double weight, double before, double after, double bytes) {
        Gain plus(Gain other) {
            return new Gain(weight + other.weight, before + other.before, after + other.after, bytes + other.bytes);
        }
    }

    List<Step> steps() {
        CostModel model = study.model();
        List<Held> all = useful.stream().map(Held::widest).toList();
        Map<List<String>, Gain> gains = new LinkedHashMap<>();
        for (Observation query : study.queries()) {
            List<Shape> tests = sortable(query.shape());
            double best = model.of(query, all).rows();
            // Rows stay in their partitions, so each of those that is read costs a zone.
            double folders = Math.max(1, query.files() * model.table().partitions());
            double sorted =
                    Math.max(matches(query, tests), folders / model.table().zones());
            boolean unhelped =
                    best >= Advisor.WORTH_BUILDING * model.of(query, List.of()).rows();
            if (!tests.isEmpty() && unhelped && best >= MIN_SHARE_READ && best > MIN_GAIN * sorted) {
                double now = model.of(query, chosen).rows();
                double bytes = (now - sorted) * model.table().rows() * model.widthOf(query.shape());
                double weight = query.weight();
                gains.merge(
                        tests.stream()
                                .map(test -> Names.quote(test.column()))
                                .distinct()
                                .toList(),
                        new Gain(weight, weight * now, weight * sorted, weight * bytes),
                        Gain::plus);
            }
        }
        double worthwhile = study.worthwhileBytes(useful);
        return gains.entrySet().stream()
                .filter(entry -> entry.getValue().bytes >= worthwhile)
                .map(entry -> step(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong(Step::savedBytesPerQuery).reversed())
                .limit(MAX_STEPS)
                .toList();
    }

    /** The tests that every match passes, equalities first, if sorting by their columns brings the matches together. */
    private List<Shape> sortable(Shape shape) {
        Candidates schema = study.model().schema();
        List<Shape> tests = (shape.operator() == Operator.AND ? shape.parts() : List.of(shape))
                .stream()
                        .filter(test -> !schema.isOnPartition(test))
                        .sorted(Comparator.comparing(Shape::operator))
                        .toList();
        boolean fit = tests.stream()
                .allMatch(test -> schema.isSingleValued(test.column())
                        && (test.operator() == Operator.EQUAL
                                || test.operator() == Operator.RANGE
                                || test.prefix() > 0));
        return fit ? tests : List.of();
    }

    /** Where nobody counted them, a zone's distinct values say how many rows a value has. Otherwise, all match. */
    private double matches(Observation query, List<Shape> tests) {
        if (!Double.isNaN(query.matches())) {
            return query.matches();
        }
        double share = query.rows();
        for (Shape test : tests) {
            KeyProfile column = test.values() > 0 ? study.model().columns().get(test.column()) : null;
            share *= column == null ? 1 : Math.min(1, test.values() / Math.max(1, column.keysPerZone()));
        }
        return share;
    }

    private static Step step(List<String> columns, Gain gain) {
        return new Step(
                Action.CLUSTER,
                columns,
                Optional.empty(),
                Optional.empty(),
                OptionalDouble.empty(),
                0,
                Math.round(gain.bytes),
                Steps.percent(gain.weight) + " of the queries test it, and no index can skip enough for them."
                        + " In a copy that is sorted by it, they read " + Steps.percent(gain.after / gain.weight)
                        + " of the rows instead of " + Steps.percent(gain.before / gain.weight) + ".");
    }
}
