package dev.berth.worker.provider.ssh;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.net.InetAddresses;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.SshAddress;
import dev.berth.worker.provider.Images;
import dev.berth.worker.provider.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The configuration's {@code ssh} section.
 *
 * @param allow the only hosts that are ever connected to: names or addresses, with {@code *} and {@code ?}
 * @param user who logs in where a placement names nobody, and on machines that a provider made
 * @param port the port of machines that a provider made
 */
public record SshSettings(
        Path key,
        @JsonProperty("known-hosts") Path knownHosts,
        List<String> allow,
        @Nullable String user,
        @Nullable Integer port,
        @JsonProperty("lxd-images") @Nullable Images lxdImages,
        @JsonProperty("docker-images") @Nullable Images dockerImages) {
    private static final Pattern ENTRY = Pattern.compile("[A-Za-z0-9*?._:\\[\\]-]{1,260}");
    private static final Pattern NUMERIC = Pattern.compile("[0-9][0-9.*?]*(:[0-9*?]+)?");

    public SshSettings {
        Settings.required("key", key);
        Settings.required("known-hosts", knownHosts);
        for (String entry : Settings.required("allow", allow)) {
            if (entry == null || !ENTRY.matcher(entry).matches()) {
                throw Refusal.invalid(
                        "allow", "invalid host pattern \"" + entry + "\": write it like *.lab.example or 10.0.3.*");
            }
        }
        if (port != null && (port < 1 || port > 65_535)) {
            throw Refusal.invalid("port", "port must be from 1 to 65535");
        }
    }

    public boolean allows(SshAddress address) {
        return allow.stream()
                // 10.0.* must not let in 10.0.elsewhere.example.
                .filter(entry -> !NUMERIC.matcher(entry).matches() || InetAddresses.isInetAddress(address.host()))
                .map(SshSettings::glob)
                .anyMatch(glob -> glob.test(address.host())
                        || glob.test(address.host() + ":" + address.port())
                        || glob.test(address.endpoint()));
    }

    public void requireAllowed(SshAddress address) {
        if (!allows(address)) {
            throw notAllowed(address.endpoint());
        }
    }

    static Refusal notAllowed(String hosts) {
        return Fault.of(ErrorCode.INVALID_PLACEMENT, "host " + hosts + " is not on the ssh allow list")
                .withField("placement")
                .withHint("add it to ssh.allow in the configuration")
                .refusal();
    }

    String login(SshAddress address) {
        return requireNonNullElse(address.user(), requireNonNullElse(user, "ubuntu"));
    }

    private static Predicate<String> glob(String entry) {
        String regex = Pattern.quote(entry).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).asMatchPredicate();
    }
}
