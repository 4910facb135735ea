package dev.berth.cli.config;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.berth.cli.input.InputFile;
import dev.berth.gateway.TlsSettings;
import dev.berth.gateway.TokenSettings;
import dev.berth.gateway.TriggerSettings;
import dev.berth.gateway.WebhookSettings;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.decider.policy.PolicySettings;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.ssh.SshSettings;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the configuration file says. Every section is optional.
 *
 * @param kafkaProperties a file of client properties, which those under {@code kafka} override
 */
public record Configuration(
        Map<String, String> kafka,
        @JsonProperty("kafka-properties") @Nullable Path kafkaProperties,
        TopicSettings topics,
        Map<String, ProviderSettings> providers,
        @Nullable SshSettings ssh,
        List<PolicySettings> policies,
        Map<String, TokenSettings> tokens,
        Map<String, TriggerSettings> triggers,
        List<WebhookSettings> webhooks,
        @Nullable TlsSettings tls) {
    private static final Pattern PROVIDER_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,62}");

    public Configuration {
        kafka = requireNonNullElse(kafka, Map.of());
        topics = requireNonNullElse(topics, TopicSettings.DEFAULT);
        providers = requireNonNullElse(providers, Map.of());
        policies = requireNonNullElse(policies, List.of());
        tokens = requireNonNullElse(tokens, Map.of());
        triggers = requireNonNullElse(triggers, Map.of());
        webhooks = requireNonNullElse(webhooks, List.of());
        for (String name : providers.keySet()) {
            if (!PROVIDER_NAME.matcher(name).matches()) {
                throw Refusal.invalid(
                        "providers." + name, "a provider's name is up to 63 letters, digits, dashes and underscores");
            }
        }
    }

    /** The client properties of a gateway or worker that runs apart from its broker. */
    public Map<String, String> kafkaClient() {
        Map<String, String> client = new HashMap<>();
        if (kafkaProperties != null) {
            Properties file = new Properties();
            try {
                file.load(new StringReader(InputFile.read(kafkaProperties).text()));
            } catch (IOException | IllegalArgumentException e) {
                throw Refusal.invalid(
                        "kafka-properties", kafkaProperties + " is not a properties file: " + e.getMessage());
            }
            file.stringPropertyNames().forEach(key -> client.put(key, file.getProperty(key)));
        }
        client.putAll(kafka);
        if (!client.containsKey("bootstrap.servers")) {
            throw Fault.of(ErrorCode.INVALID_REQUEST, "no Kafka is configured")
                    .withField("kafka")
                    .withHint("set bootstrap.servers under kafka in the --config file; berth standalone needs no Kafka")
                    .refusal();
        }
        return client;
    }

    /** Leaves out the Kafka properties, which may hold a password. */
    @Override
    public String toString() {
        return "configuration with the providers " + providers.keySet();
    }
}
