package dev.berth.gateway;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.text.Names;
import dev.berth.schemas.topic.Topics;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one gateway needs to start.
 *
 * @param kafka client properties, for producers, consumers and admin clients alike
 * @param folder for the view, which can be deleted at any time between runs
 * @param port 0 for any free one
 * @param tokens by name; at least one
 * @param alone whether this is the fleet's only gateway, which then takes up its own place at once after a crash
 * @param tls null for plain HTTP
 */
public record GatewaySettings(
        Map<String, String> kafka,
        Topics topics,
        Path folder,
        String host,
        int port,
        Map<String, TokenSettings> tokens,
        boolean alone,
        Map<String, TriggerSettings> triggers,
        List<WebhookSettings> webhooks,
        @Nullable TlsSettings tls) {

    public GatewaySettings {
        if (tokens.isEmpty()) {
            throw Fault.of(ErrorCode.INVALID_REQUEST, "a gateway needs at least one token")
                    .withField("tokens")
                    .withHint("set BERTH_TOKEN, or list tokens in the configuration")
                    .refusal();
        }
        Map<String, String> namesBySecret = new HashMap<>();
        tokens.forEach((name, token) -> {
            String field = "tokens." + name;
            Names.MANAGER.check(field, name);
            String twin = namesBySecret.put(token.secret(), name);
            Settings.require(twin == null, field, "the tokens " + twin + " and " + name + " have the same secret");
            token.triggers()
                    .forEach(trigger -> Settings.require(
                            triggers.containsKey(trigger), field + ".triggers", "there is no trigger " + trigger));
        });
        triggers.keySet().forEach(name -> Names.MODEL.check("triggers." + name, name));
        Settings.require(
                webhooks.stream().map(WebhookSettings::url).distinct().count() == webhooks.size(),
                "webhooks",
                "two webhooks have the same url");
    }

    /** Leaves out the Kafka properties, which may hold a password. */
    @Override
    public String toString() {
        return "gateway on " + host + ":" + port;
    }
}
