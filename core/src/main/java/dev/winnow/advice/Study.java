package dev.winnow.advice;

import dev.winnow.IndexEstimate;
import dev.winnow.IndexStatus;
import dev.winnow.advice.Candidate.Form;
import dev.winnow.advice.CostModel.Held;
import dev.winnow.build.Job;
import dev.winnow.build.SegmentSizing;
import dev.winnow.index.Definition;
import dev.winnow.index.KeySpec;
import dev.winnow.key.KeyScheme;
import dev.winnow.log.ColumnWidths;
import dev.winnow.log.Shape;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A table's queries and a sample of its data, fitted to a cost model, with every index that could serve them. */
final class Study {
    static final int MAX_SHAPES = 200;

    private static final int SAMPLED_ZONES = 48;
    private static final int SLICES_FOR_ZONE_SIZE = 4;

    /** A first guess at an index's size, until it is in the running. */
    private static final double BYTES_PER_POSTING = 2.5;

    /** What may be asked for when the default does not fit a budget. */
    private static final List<Double> LOOSER_FPPS = List.of(0.1, 0.01, 0.001);

    private final Manifest manifest;
    private final Job job;
    private final Candidates schema;
    private final List<TableFile.Slice> zones;
    private final Map<KeySpec, KeyProfile> profiles = new HashMap<>();
    private final Map<List<Object>, List<Form>> estimates = new HashMap<>();
    private final CostModel model;
    private final List<Observation> queries;
    private final List<Candidate> candidates = new ArrayList<>();

    /** The observer is told the rows in a zone and the size of the table. */
    Study(
            Manifest manifest,
            Map<Definition, IndexStatus> indexes,
            BiFunction<Long, CostModel.Size, List<Observation>> observer,
            Stream<Shape> shapes,
            Job job) {
        this.manifest = manifest;
        this.job = job;
        schema = new Candidates(manifest.schema());
        List<TableFile.Slice> slices = Sample.of(manifest, job, 0).all();
        // With no lookup to go by, the zones are those of a column that no file has.
        KeySpec first = KeySpec.of(List.of(shapes.flatMap(shape -> shape.predicates().stream())
                        .filter(schema::isLookup)
                        .map(Shape::column)
                        .findFirst()
                        .orElse(List.of(""))))
                .in(manifest.schema().root());
        long zoneRows =
                KeyProfile.zoneRows(first, slices.subList(0, Math.min(slices.size(), SLICES_FOR_ZONE_SIZE)), manifest);
        zones = Sample.zones(slices, zoneRows, SAMPLED_ZONES);
        double rows = (double) Math.max(1, TableFile.Slice.rowCount(slices));
        CostModel.Size size = new CostModel.Size(
                (double) manifest.files().stream()
                        .map(TableFile::partition)
                        .distinct()
                        .count(),
                manifest.files().size(),
                (double) manifest.files().stream()
                        .mapToLong(file -> Math.max(1, file.groupCount()))
                        .sum(),
                Math.max(1, rows / (double) zoneRows),
                rows);
        queries = merged(observer.apply(zoneRows, size));

        List<KeySpec> wanted = schema.wantedBy(queries);
        job.begin("Sampling columns", wanted.size());
        Map<List<String>, KeyProfile> columns = new HashMap<>();
        for (KeySpec keys : wanted) {
            KeyProfile profile = profile(keys);
            if (keys.scheme().equals(KeyScheme.VALUE)) {
                columns.put(keys.columns().get(0), profile);
            }
            job.advance(1);
        }
        model = new CostModel(size, columns, new ColumnWidths(manifest), schema);
        indexes.forEach((definition, status) -> candidates.add(existing(definition, status)));
        for (KeySpec keys : wanted) {
            if (candidates.stream().noneMatch(other -> isSame(other.keys(), keys))) {
                long bytes = Math.round(profile(keys).keysPerZone() * size.zones() * BYTES_PER_POSTING);
                candidates.add(
                        new Candidate(keys, profile(keys), null, List.of(form(keys, OptionalDouble.empty(), bytes))));
            }
        }
    }

    /** One for each family of shapes, with weights that add up to one. */
    private List<Observation> merged(List<Observation> observations) {
        Map<List<Object>, Observation> families = new LinkedHashMap<>();
        for (Observation each : observations) {
            Observation respelled = each.with(schema.respelled(each.shape()), each.weight());
            families.merge(Observation.family(respelled.shape()), respelled, Observation::plus);
        }
        double total = observations.stream().mapToDouble(Observation::weight).sum();
        return families.values().stream()
                .sorted(Comparator.comparingDouble(Observation::weight).reversed())
                .limit(MAX_SHAPES)
                .map(family -> family.with(family.shape(), family.weight() / total))
                .toList();
    }

    private static boolean isSame(KeySpec a, KeySpec b) {
        return a.scheme().equals(b.scheme()) && Set.copyOf(a.columns()).equals(Set.copyOf(b.columns()));
    }

    private KeyProfile profile(KeySpec keys) {
        return profiles.computeIfAbsent(keys, unused -> KeyProfile.of(keys, zones, manifest, job));
    }

    /** As it will be once it is refreshed. One with a loose fpp could also be rebuilt as wide as the default. */
    private Candidate existing(Definition definition, IndexStatus status) {
        KeySpec keys = definition.keys().in(manifest.schema().root());
        KeyProfile profile = profile(keys);
        double postings = profile.keysPerZone() * model.table().zones();
        double bytes = status.rowsCovered() == 0
                ? postings * BYTES_PER_POSTING
                : (double) status.bytes() * model.table().rows() / (double) status.rowsCovered();
        Form now = form(keys, definition.fpp(), Math.round(bytes));
        Form usual = form(keys, OptionalDouble.empty(), 0);
        if (usual.bits() <= now.bits()) {
            return new Candidate(keys, profile, status, List.of(now));
        }
        long wider = Math.round(bytes + postings * (usual.bits() - now.bits()) / Byte.SIZE);
        return new Candidate(
                keys, profile, status, List.of(now, form(keys, OptionalDouble.of(promise(keys, usual)), wider)));
    }

    private Form form(KeySpec keys, OptionalDouble fpp, long bytes) {
        int bits = SegmentSizing.of(definition(keys, fpp), manifest).bits();
        return new Form(fpp, bits, bytes, Math.scalb(profile(keys).keysPerZone(), -bits));
    }

    private static Definition definition(KeySpec keys, OptionalDouble fpp) {
        return new Definition(String.join(",", keys.columnNames()), keys, fpp, Map.of());
    }

    /** The fpp that gives an index this form. */
    double promise(KeySpec keys, Form form) {
        long largest = manifest.mostRowsInAFile();
        double keysPerRow =
                SegmentSizing.of(definition(keys, form.fpp()), manifest).keysPerRow();
        return form.fpp().orElse(Definition.fppOf(form.bits(), (long) ((double) largest * keysPerRow)));
    }

    /** A new index with the sizes that a pass over its columns gives, at the default width and perhaps at smaller ones. */
    Candidate measured(Candidate index, boolean withLooserForms) {
        if (index.existing() != null) {
            return index;
        }
        KeySpec keys = index.keys();
        return index.withForms(estimates.computeIfAbsent(List.of(keys, withLooserForms), unused -> {
            int usualBits = index.forms().get(0).bits();
            List<OptionalDouble> fpps = Stream.concat(
                            LOOSER_FPPS.stream()
                                    .map(OptionalDouble::of)
                                    .filter(fpp -> withLooserForms
                                            && form(keys, fpp, 0).bits() < usualBits),
                            Stream.of(OptionalDouble.empty()))
                    .toList();
            List<IndexEstimate> sizes =
                    new SizeEstimator(manifest, job).estimate(definition(keys, OptionalDouble.empty()), fpps);
            List<Form> forms = new ArrayList<>();
            for (int i = 0; i < fpps.size(); i++) {
                forms.add(form(keys, fpps.get(i), sizes.get(i).bytes()));
            }
            return forms;
        }));
    }

    /** What the mean query reads with these indexes. */
    double bytesPerQuery(List<Held> indexes) {
        return queries.stream()
                .mapToDouble(query -> query.weight() * model.of(query, indexes).bytes())
                .sum();
    }

    /** What a build must save the mean query: little of what it reads without indexes, or more of what is left with all. */
    double worthwhileBytes(List<Candidate> all) {
        return Math.min(
                0.005 * bytesPerQuery(List.of()),
                0.05 * bytesPerQuery(all.stream().map(Held::widest).toList()));
    }

    /** The share of the queries that would probe this index. */
    double shareUsing(Candidate index) {
        return queries.stream()
                .filter(query -> model.uses(query.shape(), index))
                .mapToDouble(Observation::weight)
                .sum();
    }

    CostModel model() {
        return model;
    }

    List<Observation> queries() {
        return queries;
    }

    List<Candidate> candidates() {
        return candidates;
    }
}
