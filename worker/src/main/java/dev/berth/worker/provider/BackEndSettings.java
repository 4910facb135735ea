package dev.berth.worker.provider;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.placement.Constraint;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The keys that every real provider takes. A settings record has them as components, and its constructor calls {@link
 * Settings#checkLimits}.
 */
public interface BackEndSettings extends ProviderSettings {
    int DEFAULT_PER_HOST = 4;

    @Nullable
    Images images();

    /** The only networks that a request may name. */
    @Nullable
    List<String> networks();

    /** Aliases: the name in a request, and the pool that it means. */
    @Nullable
    Map<String, String> pools();

    /** Dropped with a notice instead of being refused. */
    @Nullable
    Set<Constraint> ignoreConstraints();

    @Nullable
    Integer concurrency();

    @Nullable
    Integer perHost();

    double rate();

    default Catalog catalog() {
        return new Catalog(
                requireNonNullElse(images(), Images.NONE),
                requireNonNullElse(networks(), List.of()),
                requireNonNullElse(pools(), Map.of()),
                requireNonNullElse(ignoreConstraints(), Set.of()));
    }

    default Throughput throughput(int defaultConcurrency, int batch) {
        int calls = requireNonNullElse(concurrency(), defaultConcurrency);
        return new Throughput(calls, batch, Math.min(calls, requireNonNullElse(perHost(), DEFAULT_PER_HOST)), rate());
    }
}
