package dev.berth.schemas.text;

import static dev.berth.schemas.Refusals.faultOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "250ms, PT0.25S, 250ms",
        "90m, PT1H30M, 1h30m",
        "1m5ms, PT1M0.005S, 1m5ms",
        "7d, P7D, 7d",
        "0ms, PT0S, 0s"
    })
    void unitsAddUpAndAreWrittenLargestFirst(String text, Duration duration, String written) {
        assertThat(Durations.parse(text)).isEqualTo(duration);
        assertThat(Durations.format(duration)).isEqualTo(written);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30", "-1s", "1.5h", "1 h", "PT1H", "1w", "1234567890s"})
    void anythingElseIsRefusedWithAnExample(String text) {
        assertThat(faultOf(() -> Durations.parse(text)).message()).endsWith("write it like 30s, 10m or 1h30m");
    }
}
