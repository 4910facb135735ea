package dev.berth.gateway.webhook;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import dev.berth.gateway.WebhookSettings;
import dev.berth.schemas.text.Durations;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One attempt at a time to hand a summary to a webhook's URL. Redirects are not followed. */
final class Receiver {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final WebhookSettings settings;
    private final Webhook signer;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Receiver(WebhookSettings settings) {
        this.settings = settings;
        try {
            signer = new Webhook(settings.secret());
        } catch (EmptyWebhookSecretException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** The response's status. */
    int post(Delivery delivery) throws IOException, InterruptedException {
        long now = Instant.now().getEpochSecond();
        HttpRequest.Builder request = HttpRequest.newBuilder(settings.url())
                .header("content-type", "application/json")
                .header("webhook-id", delivery.id())
                .header("webhook-timestamp", Long.toString(now))
                .header("webhook-signature", sign(delivery, now))
                .POST(HttpRequest.BodyPublishers.ofString(delivery.body()));
        delivery.trace().forEach(request::header);
        // The request's own timeout would not cover a response body that never ends.
        Future<HttpResponse<Void>> response = client.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding());
        try {
            return response.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).statusCode();
        } catch (ExecutionException e) {
            throw new IOException(String.valueOf(e.getCause()), e);
        } catch (TimeoutException e) {
            throw new IOException("no answer in " + Durations.format(TIMEOUT), e);
        } finally {
            response.cancel(true);
        }
    }

    private String sign(Delivery delivery, long timestamp) throws IOException {
        try {
            return signer.sign(delivery.id(), timestamp, delivery.body());
        } catch (WebhookSigningException e) {
            throw new IOException("cannot sign: " + e.getMessage(), e);
        }
    }
}
