package dev.winnow.lakes.delta;

import dev.winnow.TableOptions;
import dev.winnow.lakes.LakeSource;
import dev.winnow.spi.source.TableFormat;
import dev.winnow.spi.source.TableSource;

/** Opens a Delta table by its folder. */
public final class DeltaFormat implements TableFormat {
    @Override
    public String name() {
        return DELTA;
    }

    @Override
    public TableSource open(String location, TableOptions options) {
        return new LakeSource(new DeltaLog(location, options));
    }
}
