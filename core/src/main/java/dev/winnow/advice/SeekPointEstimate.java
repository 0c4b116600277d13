package dev.winnow.advice;

import dev.winnow.IndexEstimate;
import dev.winnow.build.Job;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.work.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** What finding the seek points of the files that lack them would take, from a few of their row groups. */
public record SeekPointEstimate(long bytes, Duration buildTime) {

    private static final long SAMPLED_BYTES = 32 << 20;
    private static final int SAMPLED_GROUPS = 32;

    private record Group(TableFile file, int number, long bytes) {}

    public static SeekPointEstimate of(Manifest manifest, IndexFiles index, Job job) {
        List<TableFile> scope = job.scope(manifest);
        List<Group> groups = new ArrayList<>();
        for (TableFile file : index.use(view -> scope.stream()
                .filter(file -> lacksPoints(view.zoneMaps(manifest).get(file.identity())))
                .toList())) {
            for (int group = 0; group < file.groupCount(); group++) {
                RowRanges rows = RowRanges.of(file.groupStarts()[group], file.groupStarts()[group + 1]);
                if (!rows.isEmpty()) {
                    groups.add(new Group(file, group, new ReadPlan.FileRows(file, rows).bytes()));
                }
            }
        }
        // The same table always gives the same sample.
        Collections.shuffle(groups, new Random(0));
        long sampled = 0;
        long points = 0;
        long start = System.nanoTime();
        for (int i = 0; i < Math.min(groups.size(), SAMPLED_GROUPS) && sampled < SAMPLED_BYTES; i++) {
            job.checkCancelled();
            Group group = groups.get(i);
            points += manifest.data()
                    .read(group.file, (source, footer) -> footer.seekPoints(source, group.number))
                    .length;
            sampled += group.bytes;
        }
        double scale = (double) groups.stream().mapToLong(Group::bytes).sum() / (double) Math.max(1, sampled);
        return new SeekPointEstimate(Math.round((double) points * scale), Duration.ofNanos((long)
                ((double) (System.nanoTime() - start) * scale / Workers.count())));
    }

    private static boolean lacksPoints(ZoneMapSegment.@Nullable Entry entry) {
        return entry == null || !entry.hasCurrentSeekPoints();
    }

    /** The first index that asks for the points bears their cost. */
    public IndexEstimate addTo(IndexEstimate index) {
        return new IndexEstimate(index.name(), index.bytes(), index.buildTime().plus(buildTime), bytes);
    }
}
