package dev.winnow.plan;

import dev.winnow.index.IndexFile;
import dev.winnow.index.LayoutBlocks;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Range;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What the zone maps have recorded of a file of which these rows will be read. */
record RecordedLayout(IndexFiles index, Manifest manifest, TableFile file, RowRanges rows, LongAdder meter)
        implements DataFiles.Recorded {
    @Override
    public List<Range> metadataRanges() {
        List<List<Range>> groups = read(ZoneMapSegment.Entry::metadataRanges, List.of());
        return groups.size() != file.groupCount()
                ? List.of()
                : file.slices(rows).stream()
                        .flatMap(slice -> groups.get(slice.group()).stream())
                        .distinct()
                        .toList();
    }

    @Override
    public byte[] pageMap() {
        return read(ZoneMapSegment.Entry::pageMap, new byte[0]);
    }

    @Override
    public byte[] seekPoints(int group) {

        return read(
                (entry, reader) -> entry.hasCurrentSeekPoints() ? entry.seekPoints(reader, group) : new byte[0],
                new byte[0]);
    }

    /** Null if the zone maps lack the file. */
    @Nullable
    PortableLayout portable() {
        Optional<LayoutBlocks> blocks = read((entry, reader) -> Optional.of(entry.layoutBlocks()), Optional.empty());
        return blocks.isEmpty() ? null : new PortableLayout(blocks.get(), metadataRanges());
    }

    private <T> T read(BiFunction<ZoneMapSegment.Entry, IndexFile.Reader, T> part, T unknown) {
        return index.use(view -> {
            ZoneMapSegment.Entry entry = view.zoneMaps(manifest).get(file.identity());
            if (entry == null) {
                return unknown;
            }
            try (IndexFile.Reader reader = entry.segment().file().reader(meter)) {
                return part.apply(entry, reader);
            }
        });
    }
}
