package dev.berth.cli.report;

import dev.berth.schemas.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Moments as a person reads them. */
final class Times {
    private Times() {}

    static String moment(Instant moment) {
        return moment.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    static String until(Instant moment, Instant now) {
        long seconds = Duration.between(now, moment).toSeconds();
        return seconds < 1 ? "now" : "in " + Durations.format(Duration.ofSeconds(seconds));
    }
}
