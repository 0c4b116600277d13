package dev.winnow.cli.upkeep;

import dev.winnow.IndexStatus;
import dev.winnow.TableStatus;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Times;
import java.time.Duration;
import java.time.Instant;

/** How far behind its table an index may be: by files up to some age, or by a share of the rows. */
record Lag(Duration age, double share) {
    static final Lag NONE = new Lag(Duration.ZERO, 0);

    static Lag parse(String text) {
        if (text.matches("(100|\\d{1,2}(\\.\\d+)?) ?%")) {
            return new Lag(Duration.ZERO, Double.parseDouble(text.replace("%", "")) / 100);
        }
        return new Lag(
                Times.parse(text)
                        .orElseThrow(() -> new UsageException(
                                "--max-lag must be a time such as 15m, or a share of the rows such as 5%, not '" + text
                                        + "'.")),
                0);
    }

    /** For an index that needs a refresh. One that lacks no file is from another version, which no lag excuses. */
    boolean allows(IndexStatus index, TableStatus table) {
        if (index.filesCovered() == table.files()) {
            return false;
        }
        if (age.isZero()) {
            return share > 0 && table.rows() - index.rowsCovered() <= share * (double) table.rows();
        }
        return table.behindSince()
                .filter(since -> since.plus(age).isAfter(Instant.now()))
                .isPresent();
    }
}
