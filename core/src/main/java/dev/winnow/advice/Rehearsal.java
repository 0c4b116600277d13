package dev.winnow.advice;

import dev.winnow.Predicate;
import dev.winnow.build.Job;
import dev.winnow.log.Shape;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan;
import dev.winnow.plan.ReadPlan.FileRows;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.Condition;
import dev.winnow.scan.SliceScan;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.work.Workers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;

/**
 * Tries a workload's predicates on parts of the table, to learn what the log would say of them.
 *
 * @param zoneMaps the table's index without its Bloom indexes
 */
record Rehearsal(Manifest manifest, IndexFiles zoneMaps, Binder binder, Job job) {
    private static final int EXAMPLES_PER_SHAPE = 16;
    private static final int ZONES_PER_SHAPE = 96;
    private static final int FILES_PER_SHAPE = 512;

    /** The rows of a zone that the file itself does not rule out, and how many of them match. */
    private record Tried(long rows, long matches) {}

    List<Observation> observe(List<Predicate> workload, int maxShapes, long zoneRows) {
        Map<List<Object>, List<Predicate>> families = new LinkedHashMap<>();
        for (Predicate predicate : workload) {
            job.checkCancelled();
            families.computeIfAbsent(Observation.family(Shape.of(binder.bind(predicate))), unused -> new ArrayList<>())
                    .add(predicate);
        }
        List<List<Predicate>> common = families.values().stream()
                .sorted((a, b) -> b.size() - a.size())
                .limit(maxShapes)
                .toList();
        job.begin("Trying the workload", common.size());
        // The same table and workload always get the same advice.
        Random random = new Random(0);
        List<Observation> observations = new ArrayList<>();
        for (List<Predicate> family : common) {
            Collections.shuffle(family, random);
            int examples = Math.min(family.size(), EXAMPLES_PER_SHAPE);
            for (Predicate predicate : family.subList(0, examples)) {
                observations.add(
                        observe(binder.bind(predicate), (double) family.size() / examples, examples, zoneRows, random));
            }
            job.advance(1);
        }
        return observations;
    }

    private Observation observe(Condition condition, double weight, int examples, long zoneRows, Random random) {
        ReadPlan plan = ReadPlan.of(manifest, zoneMaps, condition);
        List<FileRows> files = new ArrayList<>(plan.files());
        Collections.shuffle(files, random);
        List<FileRows> sampled = files.subList(0, Math.min(files.size(), FILES_PER_SHAPE / examples));
        List<TableFile.Slice> left = new ArrayList<>();
        LongAdder filterBytes = new LongAdder();
        Workers.mapUnchecked(sampled, file -> narrow(plan, file, filterBytes)).forEach(left::addAll);
        double tableRows = (double) Math.max(1, manifest.rowCount());
        double rows = (double) TableFile.Slice.rowCount(left) * files.size() / Math.max(1, sampled.size()) / tableRows;

        Collections.shuffle(left, random);
        List<Tried> zones = Workers.mapUnchecked(
                Sample.zones(left, zoneRows, ZONES_PER_SHAPE / examples), zone -> tryOn(condition, zone));
        double tried =
                (double) Math.max(1, zones.stream().mapToLong(Tried::rows).sum());
        double matches = (double) zones.stream().mapToLong(Tried::matches).sum() / tried;
        double hit = (double) zones.stream()
                        .filter(zone -> zone.matches > 0)
                        .mapToLong(Tried::rows)
                        .sum()
                / tried;
        double opened = (double) files.size() / manifest.files().size();
        return new Observation(
                Shape.of(condition),
                weight,
                rows,
                opened,
                rows * matches,
                rows * hit,
                rows * hit,
                (double) filterBytes.sum() * files.size() / Math.max(1, sampled.size()));
    }

    private List<TableFile.Slice> narrow(ReadPlan plan, FileRows planned, LongAdder filterBytes) {
        job.checkCancelled();
        return planned.file().slices(plan.byFile(planned, true, filterBytes).rows());
    }

    private Tried tryOn(Condition condition, TableFile.Slice zone) {
        job.checkCancelled();
        RowRanges matches = manifest.data()
                .read(zone.file(), (source, footer) -> new SliceScan(zone, source, footer).filter(condition));
        return new Tried(zone.rows().rowCount(), matches.rowCount());
    }
}
