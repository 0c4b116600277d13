package dev.winnow.index;

import dev.winnow.spi.data.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * What builds have found out about one data file by decoding its columns.
 *
 * @param measured the ordinals of the primitive fields whose bounds in the zone maps come from their values
 * @param statisticsWrong whether a value lay outside the file's own statistics. Nothing that its writer claims is then
 *     believed, of any column
 */
public record Checks(List<Integer> measured, boolean statisticsWrong) {
    public static final Checks NONE = new Checks(List.of(), false);

    public boolean hasMeasured(Field leaf) {
        return measured.contains(leaf.ordinal());
    }

    void write(IndexOutput out) {
        out.list(measured, ordinal -> out.number(ordinal)).number(statisticsWrong ? 1 : 0);
    }

    /** Most files have the same as the one before, and then share its object. */
    static Checks read(IndexInput in, Checks previous) {
        List<Integer> measured = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            measured.add(in.atMost(Integer.MAX_VALUE));
        }
        boolean statisticsWrong = in.atMost(1) == 1;
        return measured.equals(previous.measured) && statisticsWrong == previous.statisticsWrong
                ? previous
                : new Checks(measured, statisticsWrong);
    }
}
