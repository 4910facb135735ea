package dev.berth.worker.provider.sim;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.Settings;
import dev.berth.worker.provider.Throughput;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a sim provider.
 *
 * @param latency how long a create takes
 * @param failRate the share of creates that fail for good, from 0 to 1
 * @param capacity how many instances there is room for
 */
@JsonTypeName("sim")
public record SimSettings(
        @Nullable Duration latency,
        @JsonProperty("fail-rate") double failRate,
        @Nullable Integer capacity,
        @Nullable Integer concurrency,
        double rate,
        List<String> zones)
        implements ProviderSettings {
    public static final SimSettings DEFAULT = new SimSettings(null, 0, null, null, 0, List.of());

    public SimSettings {
        zones = requireNonNullElse(zones, List.of());
        if (failRate < 0 || failRate > 1) {
            throw Refusal.invalid("fail-rate", "fail-rate must be from 0 to 1");
        }
        if (capacity != null && capacity < 0) {
            throw Refusal.invalid("capacity", "capacity must be 0 or more");
        }
        Settings.checkLimits(concurrency, null, rate);
    }

    @Override
    public ProviderRules rules() {
        int calls = requireNonNullElse(concurrency, 4);
        return new SimRules(new Throughput(calls, 256, calls, rate), zones);
    }

    @Override
    public Provider connect() {
        return new SimProvider(this, Clock.systemUTC());
    }
}
