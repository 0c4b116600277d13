package dev.winnow.build;

import dev.winnow.index.Definition;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.TableFile;
import java.io.IOException;
import java.util.List;

/** Does the heavy steps of a build, here or on a cluster. Each publishes segments and records them in the output. */
interface Runner {
    /** The columns are those whose bounds must come from their values. What the output has measured is not read again. */
    void mapZones(List<TableFile> files, List<List<String>> columns, boolean seekPoints) throws IOException;

    void indexKeys(Definition index, SegmentSizing sizing, List<TableFile.Slice> slices) throws IOException;

    /** Returns false, having published nothing, if an input is gone. */
    boolean mergeKeys(Definition index, List<Coverage.Part> inputs) throws IOException;

    /** Returns false, having published nothing, if an input is gone. */
    boolean mergeZoneMaps(List<List<ZoneMapSegment.Entry>> inputs) throws IOException;
}
