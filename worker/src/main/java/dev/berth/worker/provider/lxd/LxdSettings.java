package dev.berth.worker.provider.lxd;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings of an LXD or Incus provider.
 *
 * @param serverCert the one certificate that an HTTPS endpoint may present
 * @param profiles those of top-level machines; LXD's default if absent
 * @param remotes image servers by name, beside the usual ones
 * @param zones the cluster members to spread applications over
 */
@JsonTypeName("lxd")
public record LxdSettings(
        String endpoint,
        @Nullable Path cert,
        @Nullable Path key,
        @JsonProperty("server-cert") @Nullable Path serverCert,
        @Nullable List<String> profiles,
        @Nullable Map<String, String> remotes,
        @Nullable List<String> zones,
        @Nullable Images images,
        @Nullable List<String> networks,
        @Nullable Map<String, String> pools,
        @JsonProperty("ignore-constraints") @Nullable Set<Constraint> ignoreConstraints,
        @Nullable Integer concurrency,
        @JsonProperty("per-host") @Nullable Integer perHost,
        double rate)
        implements BackEndSettings {
    private static final int DEFAULT_CONCURRENCY = 16;
    private static final List<String> USUAL_FOLDERS =
            List.of("/var/snap/lxd/common/lxd", "/var/lib/lxd", "/var/lib/incus", "/run/incus");

    public LxdSettings {
        Settings.checkLimits(concurrency, perHost, rate);
        if (parse(endpoint) instanceof Endpoint.Network) {
            Settings.required("cert", cert);
            Settings.required("key", key);
            Settings.required("server-cert", serverCert);
        } else if (cert != null || key != null || serverCert != null) {
            throw Refusal.invalid("endpoint", "cert, key and server-cert go with an https endpoint, not a unix socket");
        }
        requireNonNullElse(remotes, Map.<String, String>of()).forEach((name, url) -> {
            if (url == null || !url.startsWith("https://")) {
                throw Refusal.invalid("remotes." + name, "the remote " + name + " must be an https:// address");
            }
        });
    }

    /** The local server, found as {@code lxc} finds it. Without an image, each base gets its usual one. */
    public static LxdSettings local(Map<String, String> environment, @Nullable String image) {
        Function<String, Optional<Path>> variable = name -> Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
        Path socket = variable.apply("LXD_SOCKET")
                .or(() -> variable.apply("LXD_DIR").map(LxdSettings::socketIn))
                .or(() -> variable.apply("INCUS_SOCKET"))
                .or(() -> variable.apply("INCUS_DIR").map(LxdSettings::socketIn))
                .or(() -> USUAL_FOLDERS.stream()
                        .map(Path::of)
                        .map(LxdSettings::socketIn)
                        .filter(Files::exists)
                        .findFirst())
                .orElseThrow(() -> Fault.of(
                                ErrorCode.PROVIDER_NOT_FOUND, "no LXD socket in " + String.join(", ", USUAL_FOLDERS))
                        .withHint("start LXD, or set LXD_DIR to its folder")
                        .refusal());
        Images images = new Images(Map.of(), image);
        return new LxdSettings(
                Endpoint.UNIX + socket.toAbsolutePath(),
                null,
                null,
                null,
                null,
                null,
                null,
                images,
                null,
                null,
                null,
                null,
                null,
                0);
    }

    @Override
    public ProviderRules rules() {
        return new LxdRules(checks(), throughput(DEFAULT_CONCURRENCY, 1), requireNonNullElse(zones, List.of()));
    }

    public LxdChecks checks() {
        return new LxdChecks(catalog(), requireNonNullElse(remotes, Map.of()), profiles);
    }

    @Override
    public Provider connect() {
        return new LxdProvider(dialer());
    }

    Dialer dialer() {
        Endpoint server = parse(endpoint);
        Tls tls = cert == null || key == null || serverCert == null ? null : Tls.pinnedTo(serverCert, cert, key);
        return () -> server.dial(tls);
    }

    private static Endpoint parse(String endpoint) {
        return Endpoint.parse(endpoint, "https", 8443);
    }

    private static Path socketIn(Path folder) {
        return folder.resolve("unix.socket");
    }
}
