package dev.berth.gateway.trigger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import dev.berth.gateway.TriggerSettings;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.text.Json;
import io.cloudevents.CloudEvent;
import io.cloudevents.CloudEventData;
import io.cloudevents.http.HttpMessageFactory;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** One configured trigger. Copies of a notification become requests with one id, whichever gateway gets them. */
public record Trigger(String name, TriggerSettings settings) {
    private static final int WINDOWS_PER_COOLDOWN = 10;

    /**
     * The request that a notification asks for: none if it has no firing alert.
     *
     * @param headers by lower-case name
     */
    public Optional<Request> read(Map<String, String> headers, byte[] body, Instant now) {
        String type = headers.getOrDefault("content-type", "").toLowerCase(Locale.ROOT);
        return headers.containsKey("ce-specversion") || type.startsWith("application/cloudevents")
                ? Optional.of(fromEvent(event(headers, body)))
                : fromAlerts(json(body, "the body").path("alerts"), now);
    }

    private Optional<Request> fromAlerts(JsonNode alerts, Instant now) {
        if (!alerts.isArray()) {
            throw Refusal.invalid(
                    "alerts", "this is neither a CloudEvent nor an Alertmanager notification, which has alerts");
        }
        return Streams.stream(alerts)
                .filter(alert -> alert.path("status").asText().equals("firing"))
                .map(alert -> Signal.read(label -> Signal.field(alert.path("labels"), label)))
                .max(Signal.STRENGTH)
                .map(signal -> {
                    // A repeat of an alert that keeps firing is the same bytes as a copy, so only time tells them
                    // apart. A copy that falls in the next window is absorbed by the decider's cooldown.
                    long window = Math.max(1, signal.cooldown(settings).toMillis() / WINDOWS_PER_COOLDOWN);
                    return request(signal, List.of(signal.scale(settings), now.toEpochMilli() / window));
                });
    }

    private Request fromEvent(CloudEvent event) {
        CloudEventData payload = event.getData();
        boolean isJson = requireNonNullElse(event.getDataContentType(), "json").contains("json");
        JsonNode data = payload == null || !(isJson || looksLikeObject(payload))
                ? Json.MAPPER.missingNode()
                : json(payload.toBytes(), "the event's data");
        Signal signal = Signal.read(field -> {
            String inData = Signal.field(data, field);
            return inData != null ? inData : Objects.toString(event.getExtension(field), null);
        });
        return request(signal, List.of(event.getSource().toString(), event.getId()));
    }

    private Request request(Signal signal, List<Object> identity) {
        String digest = Hashing.sha256().hashBytes(Json.write(identity)).toString();
        return new Request(
                name + "-" + digest.substring(0, 24), settings.model(), name, null, false, signal.scale(settings));
    }

    /** curl labels any body as a form, and passing over a {@code direction} in one would scale the wrong way. */
    private static boolean looksLikeObject(CloudEventData payload) {
        return new String(payload.toBytes(), UTF_8).stripLeading().startsWith("{");
    }

    private static CloudEvent event(Map<String, String> headers, byte[] body) {
        try {
            return HttpMessageFactory.createReader(headers, body.length == 0 ? null : body)
                    .toEvent();
        } catch (RuntimeException e) {
            // The SDK refuses with several kinds of exception, by what is wrong.
            String cause = Throwables.getRootCause(e).getMessage();
            throw new Refusal(ErrorCode.INVALID_REQUEST, "invalid CloudEvent: " + cause);
        }
    }

    private static JsonNode json(byte[] json, String what) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (IOException e) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, what + " is not JSON: " + e.getMessage());
        }
    }
}
