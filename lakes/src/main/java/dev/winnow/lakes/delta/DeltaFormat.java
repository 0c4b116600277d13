package dev.winnow.lakes.delta;

import dev.winnow.TableOptions;
import dev.winnow.lakes.LakeSource;
import dev.winnow.lakes.LogFailures;
import dev.winnow.lakes.SavedState;
import dev.winnow.spi.source.TableFormat;
import dev.winnow.spi.source.TableSource;
import java.io.IOException;
import java.util.Map;

/** Opens a Delta table by its folder. */
public final class DeltaFormat implements TableFormat {
    @Override
    public String name() {
        return DELTA;
    }

    @Override
    public TableSource open(String location, TableOptions options, Saved saved) {
        DeltaLog log = new DeltaLog(location, options);
        try {
            return new LakeSource(log, options, SavedState.find(saved, log.storage(), Map.of(), log.commit(), options));
        } catch (IOException e) {
            throw LogFailures.explained(location, e);
        }
    }
}
