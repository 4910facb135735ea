package dev.berth.worker.provider.docker;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Constraint;
import dev.berth.worker.provider.BackEndSettings;
import dev.berth.worker.provider.Images;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Settings;
import dev.berth.worker.provider.transport.Dialer;
import dev.berth.worker.provider.transport.Endpoint;
import dev.berth.worker.provider.transport.Tls;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a Docker provider.
 *
 * @param ca the authority that signed the engine's certificate, for TLS with {@code cert} and {@code key}
 */
@JsonTypeName("docker")
public record DockerSettings(
        String endpoint,
        @Nullable Path cert,
        @Nullable Path key,
        @Nullable Path ca,
        @Nullable Images images,
        @Nullable List<String> networks,
        @Nullable Map<String, String> pools,
        @JsonProperty("ignore-constraints") @Nullable Set<Constraint> ignoreConstraints,
        @Nullable Integer concurrency,
        @JsonProperty("per-host") @Nullable Integer perHost,
        double rate)
        implements BackEndSettings {
    private static final int DEFAULT_CONCURRENCY = 16;

    public DockerSettings {
        Settings.checkLimits(concurrency, perHost, rate);
        Endpoint engine = parse(endpoint, cert);
        if (cert != null || key != null || ca != null) {
            if (engine instanceof Endpoint.UnixSocket) {
                throw Refusal.invalid("endpoint", "cert, key and ca go with a tcp endpoint, not a unix socket");
            }
            Settings.required("cert", cert);
            Settings.required("key", key);
            Settings.required("ca", ca);
        }
    }

    /** The engine that the {@code docker} command would use. Without an image, each base gets its usual one. */
    public static DockerSettings local(Map<String, String> environment, @Nullable String image) {
        DockerContext context = DockerContext.current(environment);
        return new DockerSettings(
                context.host(),
                context.tlsFile("cert.pem"),
                context.tlsFile("key.pem"),
                context.tlsFile("ca.pem"),
                new Images(Map.of(), image),
                null,
                null,
                null,
                null,
                null,
                0);
    }

    @Override
    public ProviderRules rules() {
        return new DockerRules(new DockerChecks(catalog()), throughput(DEFAULT_CONCURRENCY, 1));
    }

    @Override
    public Provider connect() {
        return new DockerProvider(dialer());
    }

    Dialer dialer() {
        Endpoint engine = parse(endpoint, cert);
        Tls tls = cert == null || key == null || ca == null ? null : Tls.signedBy(ca, cert, key);
        return () -> engine.dial(tls);
    }

    private static Endpoint parse(String endpoint, @Nullable Path cert) {
        return Endpoint.parse(endpoint, "tcp", cert == null ? 2375 : 2376);
    }
}
