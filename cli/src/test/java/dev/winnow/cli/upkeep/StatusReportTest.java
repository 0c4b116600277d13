package dev.winnow.cli.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusReportTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0         | fewer than 1 lookup in a billion is
            0.0000955 | 1 lookup in 10,000 is
            0.05      | 1 lookup in 20 is
            2.5       | a lookup is expected to read 2.5 zones
            """)
    void falsePositivesAreSpelledAsAChance(double zones, String words) {
        assertThat(StatusReport.expectedWaste(zones)).startsWith(words);
    }
}
