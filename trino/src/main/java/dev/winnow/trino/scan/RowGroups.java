package dev.winnow.trino.scan;

import dev.winnow.trino.filter.SplitFormat;
import io.trino.filesystem.TrinoInputFile;
import io.trino.orc.OrcDataSource;
import io.trino.orc.OrcDataSourceId;
import io.trino.orc.OrcReader;
import io.trino.orc.OrcReaderOptions;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.reader.MetadataReader;
import io.trino.plugin.base.metrics.FileFormatDataSourceStats;
import io.trino.plugin.hive.orc.HdfsOrcDataSource;
import io.trino.plugin.hive.parquet.TrinoParquetDataSource;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads a file's footer with Trino's own code, which alone decides the split that reads a row group or stripe. */
public record RowGroups(OrcReaderOptions orc, ParquetReaderOptions parquet, FileFormatDataSourceStats stats) {

    /** A row group or stripe. It is read by the split that holds its offset. */
    record Group(long offset, long rows) {}

    /** In the footer's order, without the empty ones. */
    List<Group> of(SplitFormat format, TrinoInputFile file) throws IOException {
        List<Group> groups = format == SplitFormat.ORC ? stripes(file) : rowGroups(file);
        return groups.stream().filter(group -> group.rows > 0).toList();
    }

    private List<Group> stripes(TrinoInputFile file) throws IOException {
        OrcDataSourceId id = new OrcDataSourceId(file.location().toString());
        try (OrcDataSource source = new HdfsOrcDataSource(id, file.length(), orc, file, stats)) {
            return OrcReader.createOrcReader(source, orc).stream()
                    .flatMap(reader -> reader.getFooter().getStripes().stream())
                    .map(stripe -> new Group(stripe.getOffset(), stripe.getNumberOfRows()))
                    .toList();
        }
    }

    private List<Group> rowGroups(TrinoInputFile file) throws IOException {
        try (ParquetDataSource source = new TrinoParquetDataSource(file, parquet, stats)) {
            return MetadataReader.readFooter(source, parquet, Optional.empty(), Optional.empty()).getBlocks().stream()
                    .map(block -> new Group(block.columns().getFirst().getStartingPos(), block.rowCount()))
                    .toList();
        }
    }
}
