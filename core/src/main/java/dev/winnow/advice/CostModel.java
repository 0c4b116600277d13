package dev.winnow.advice;

import dev.winnow.advice.Candidate.Form;
import dev.winnow.log.ColumnWidths;
import dev.winnow.log.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The bytes that a query reads to find its rows, given some indexes: the tested columns in the zones that are left, the
 * footers of their files, and the index blocks. Fetching the matches costs the same whatever the indexes.
 *
 * <p>The sample says which share of the zones each test leaves, and tests are taken to be independent. What was
 * observed of the query then bounds that estimate from both sides.
 *
 * @param columns the profiles of the single columns that are looked up
 */
record CostModel(Size table, Map<List<String>, KeyProfile> columns, ColumnWidths widths, Candidates schema) {
    private static final double BYTES_PER_FILE = 4_096;
    static final double BYTES_PER_BLOCK = 10_000;

    record Size(double partitions, double files, double groups, double zones, double rows) {}

    /** An index in one of its forms. */
    record Held(Candidate index, Form form) {
        static Held narrowest(Candidate index) {
            return new Held(index, index.forms().get(0));
        }

        static Held widest(Candidate index) {
            return new Held(index, index.forms().get(index.forms().size() - 1));
        }
    }

    /** The share of the table's rows that is read, and the bytes of all that is read. */
    record Cost(double rows, double bytes) {}

    Cost of(Observation query, List<Held> indexes) {
        Shape shape = query.shape();
        // Ranges, partitions and the like leave what they were seen to leave. The indexes act on that.
        double scale = shape.predicates().stream().allMatch(schema::isLookup) ? 1 : query.rows();
        double unaided = new Walk(List.of(), false).share(shape, List.of());
        double ideal = new Walk(indexes, false).share(shape, List.of());
        Walk real = new Walk(indexes, true);
        double kept = real.share(shape, List.of());

        double found = scale * ideal;
        double wasted = scale * (kept - ideal);
        for (Held held : indexes) {
            double keys = keysIfAnswersAll(held.index, shape);
            if (keys > 0 && query.most() < found) {
                // Fewer zones hold these keys than is typical, which leaves more to be false positives.
                found = query.most();
                wasted = (scale - found) * anyOf(held.form.waste(), keys);
            }
        }
        boolean searches =
                shape.predicates().stream().anyMatch(test -> !test.searches().isEmpty());
        if (searches && !Double.isNaN(query.matches())) {
            // The sample cannot say how many zones hold a text, but its matches can.
            found = Math.max(found, query.most());
        }
        double ceiling = Math.min(query.rows(), Math.max(scale * unaided, query.fewest()));
        double floor = Math.max(query.fewest(), 1 / table.zones);
        double rows = Math.min(ceiling, Math.max(found, floor) + wasted);

        // Where the files rule out all their rows themselves, each is still opened unless an index answers for it.
        double opened = ceiling > 0 ? unaided * rows / ceiling : scale > 0 ? (found + wasted) / scale : kept;
        double left = Math.min(kept, opened);
        double shareOpened = Math.min(1, inFiles(Math.max(left, query.fewest())) / inFiles(unaided));
        return new Cost(
                rows,
                rows * table.rows * widthOf(shape)
                        + shareOpened * (query.files() * table.files * BYTES_PER_FILE + query.filterBytes())
                        + real.indexBytes);
    }

    double widthOf(Shape shape) {
        return widths.of(shape.predicates().stream().map(Shape::column).toList());
    }

    /** Whether a value of this key lies within the bounds of hardly any row group but its own. */
    boolean isInOrder(Candidate index) {
        double overlap = index.profile().overlap();
        return !index.isComposite() && overlap <= 0.25 && overlap * (table.groups - 1) <= 1.5;
    }

    /** The share of the zones that hold the key of a random row. */
    double shareOfZones(KeyProfile profile) {
        return Math.min(1, (1 + profile.spread() * (table.zones - 1)) / table.zones);
    }

    /** Whether the planner would probe this index for the query. */
    boolean uses(Shape shape, Candidate index) {
        Walk walk = new Walk(List.of(Held.narrowest(index)), false);
        double unused = walk.share(shape, List.of());
        return walk.probes > 0;
    }

    /** The keys that an index is probed for, if it leaves just the zones that hold a match; otherwise 0. */
    private double keysIfAnswersAll(Candidate index, Shape shape) {
        List<Shape> required = shape.operator() == Shape.Operator.AND ? shape.parts() : List.of(shape);
        List<Shape> tests =
                required.stream().filter(part -> !schema.isOnPartition(part)).toList();
        if (index.isComposite()) {
            return tests.size() == index.keys().columns().size() ? index.combinations(tests) : 0;
        }
        boolean all = tests.size() == 1
                && !isInOrder(index)
                && index.serves(tests.get(0))
                && index.keys().scheme().equals(tests.get(0).scheme());
        return all ? Math.max(1, tests.get(0).values()) : 0;
    }

    private double inFiles(double shareOfZones) {
        return Math.max(Double.MIN_NORMAL, anyOf(shareOfZones, table.zones / table.files));
    }

    /** The chance that at least one of some independent tries succeeds. */
    private static double anyOf(double chance, double tries) {
        return chance >= 1 ? 1 : -Math.expm1(tries * Math.log1p(-chance));
    }

    /** One pass over a shape, which follows the planner's. */
    private final class Walk {
        private final List<Held> indexes;
        private final boolean withWaste;
        private double indexBytes;
        private int probes;

        Walk(List<Held> indexes, boolean withWaste) {
            this.indexes = indexes;
            this.withWaste = withWaste;
        }

        double share(Shape shape, List<Shape> around) {
            if (shape.operator() == Shape.Operator.OR) {
                double missed = 1;
                for (Shape part : shape.parts()) {
                    missed *= 1 - anyOf(share(part, around), part.isTest() ? 1 : part.values());
                }
                return 1 - missed;
            }
            List<Shape> own = shape.isTest() ? List.of(shape) : shape.parts();
            List<Shape> known = new ArrayList<>(around);
            known.addAll(own);
            double[] shares = own.stream()
                    .mapToDouble(part -> part.isTest() ? ofTest(part) : share(part, known))
                    .toArray();
            double least = product(shares, own, List.of());
            for (Held held : indexes) {
                List<List<String>> parts = held.index.keys().columns();
                double keys = held.index.combinations(known);
                if (keys > 0 && own.stream().anyMatch(test -> parts.contains(test.column()))) {
                    least = Math.min(least, probe(held, keys) * product(shares, own, parts));
                }
            }
            return least;
        }

        private double product(double[] shares, List<Shape> parts, List<List<String>> butColumns) {
            double product = 1;
            for (int i = 0; i < shares.length; i++) {
                product *= butColumns.contains(parts.get(i).column()) ? 1 : shares[i];
            }
            return product;
        }

        private double ofTest(Shape test) {
            KeyProfile column = test.values() > 0 ? columns.get(test.column()) : null;
            double share = column == null
                    ? 1
                    : anyOf(
                            Math.max(Math.max(column.overlap(), shareOfZones(column)), 1 / table.groups),
                            test.values());
            for (Held held : indexes) {
                if (held.index.serves(test)) {
                    double probed = probe(held, Math.max(1, test.values()));
                    // The zones of a column that is in order are those that its bounds leave.
                    share = isInOrder(held.index) ? share : Math.min(share, probed);
                }
            }
            return share;
        }

        private double probe(Held held, double keys) {
            probes++;
            indexBytes += Math.min((double) held.form.bytes(), keys * BYTES_PER_BLOCK);
            return anyOf(shareOfZones(held.index.profile()) + (withWaste ? held.form.waste() : 0), keys);
        }
    }
}
