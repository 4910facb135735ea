package dev.berth.gateway.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.gateway.TokenSettings;
import dev.berth.gateway.TriggerSettings;
import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.submit.Submitter;
import dev.berth.gateway.submit.Watches;
import dev.berth.gateway.trigger.Trigger;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.text.Names;
import io.vertx.core.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Takes requests in: one, a stream of them, or the one that a trigger makes of a notification. */
record SubmitRoutes(Readiness readiness, Submitter submitter, Watches watches, Map<String, TriggerSettings> triggers) {
    static final String NDJSON = "application/x-ndjson";

    void requests(Call call) {
        call.caller().checkRole(TokenSettings.Role.WRITE, "send requests");
        Duration wait = call.query().waitTime();
        String key = idempotencyKey(call);
        String type = requireNonNullElse(call.request().getHeader(HttpHeaders.CONTENT_TYPE), "");
        if (type.toLowerCase(Locale.ROOT).startsWith(NDJSON)) {
            readiness.check();
            watches.checkBacklog();
            call.reply().buffers().admitStream(call.reply());
            new BulkSubmission(call, this, key, wait).start();
        } else {
            call.reply().after(call.body(), body -> {
                Request request = read(Requests.tree(body), key);
                call.caller().checkSubmits(request);
                submitAndAnswer(call, request, wait);
            });
        }
    }

    void trigger(Call call) {
        String name = call.path("name");
        TriggerSettings settings = triggers.get(name);
        call.caller().checkFires(name, settings);
        if (settings == null) {
            throw new Refusal(ErrorCode.NOT_FOUND, "there is no trigger " + name);
        }
        Duration wait = call.query().waitTime();
        Map<String, String> headers = new HashMap<>();
        call.request().headers().forEach((header, value) -> headers.put(header.toLowerCase(Locale.ROOT), value));
        call.reply()
                .after(
                        call.body(),
                        body -> new Trigger(name, settings)
                                .read(headers, body, Instant.now())
                                .ifPresentOrElse(
                                        request -> submitAndAnswer(call, request, wait),
                                        () -> call.reply()
                                                .json(
                                                        200,
                                                        Json.write(Map.of(
                                                                "message", "nothing to do: no alert is firing")))));
    }

    /** The id is the request's own, or else the given one, or else a new one. */
    static Request read(ObjectNode tree, @Nullable String id) {
        if (!tree.hasNonNull("id")) {
            tree.put("id", id != null ? id : UUID.randomUUID().toString());
        }
        return Requests.read(tree);
    }

    Submitter.Sent submit(Call call, Request request, Duration wait) {
        readiness.check();
        return submitter.submit(request, call.caller().name(), call.trace(), wait);
    }

    private void submitAndAnswer(Call call, Request request, Duration wait) {
        Reply reply = call.reply();
        RequestName name = RequestName.of(request);
        reply.about(name);
        Submitter.Sent sent = submit(call, request, wait);
        reply.onEnd(sent.watch()::close);
        reply.after(
                sent.settled(),
                watch -> watch.problem().ifPresentOrElse(reply::problem, () -> {
                    byte[] summary = watch.summaryJson();
                    reply.header(HttpHeaders.LOCATION, "/v1/models/" + name.model() + "/requests/" + name.id())
                            .json(!wait.isZero() && watch.isOver() ? 200 : 202, summary);
                }));
    }

    /** The header's specification has it in quotes, and most senders leave them out. */
    private static @Nullable String idempotencyKey(Call call) {
        String key = call.request().getHeader("idempotency-key");
        return key == null ? null : Names.REQUEST.check("Idempotency-Key", key.replaceFirst("^\"(.*)\"$", "$1"));
    }
}
