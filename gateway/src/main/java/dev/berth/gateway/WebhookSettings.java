package dev.berth.gateway;

import java.net.URI;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A receiver of final summaries.
 *
 * @param secret as Standard Webhooks has it: base64, with or without {@code whsec_} in front
 * @param models the only ones whose summaries it gets; null for all
 */
public record WebhookSettings(
        URI url, String secret, @Nullable List<String> models) {
    public WebhookSettings {
        Settings.present("url", url);
        Settings.require(
                ("http".equals(url.getScheme()) || "https".equals(url.getScheme())) && url.getHost() != null,
                "url",
                "url must be http:// or https://, then a host");
        Settings.require(url.getUserInfo() == null, "url", "url cannot hold a user or password: deliveries are signed");
        Settings.present("secret", secret);
        secret = secret.strip();
        Settings.require(
                isBase64(secret.replaceFirst("^whsec_", "")),
                "secret",
                "a webhook's secret is base64; make one with: echo whsec_$(openssl rand -base64 32)");
        models = Settings.models(models);
    }

    /** Leaves out the URL's path and query too, which often hold a key. */
    @Override
    public String toString() {
        return "webhook to " + url.getScheme() + "://" + url.getAuthority();
    }

    private static boolean isBase64(String text) {
        try {
            return Base64.getDecoder().decode(text).length > 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
