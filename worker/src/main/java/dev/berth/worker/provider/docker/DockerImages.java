package dev.berth.worker.provider.docker;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Json;
import dev.berth.worker.provider.NotYet;
import dev.berth.worker.provider.transport.DaemonError;
import dev.berth.worker.provider.transport.HttpApi;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The images of one engine. Docker abandons a pull when its connection closes, so a pull has a thread of its own that
 * outlasts the call that began it, and every create that needs the image waits on that one.
 */
final class DockerImages {
    private static final Duration LONGEST_PULL = Duration.ofHours(1);
    private static final int WAIT_SECONDS = 5;
    private static final ThreadFactory THREADS = new ThreadFactoryBuilder()
            .setNameFormat("berth-pull-%d")
            .setDaemon(true)
            .build();
    // A failure is kept for a while, as the answer to the other creates that were waiting for the image.
    private static final Executor LATER = CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS);

    private final DockerApi api;
    private final Map<String, CompletableFuture<JsonNode>> pulls = new ConcurrentHashMap<>();

    DockerImages(DockerApi api) {
        this.api = api;
    }

    /** The image's description, once the engine has it. */
    JsonNode require(String image) throws IOException {
        Optional<JsonNode> present = api.find(path(image));
        if (present.isPresent()) {
            return present.get();
        }
        CompletableFuture<JsonNode> mine = new CompletableFuture<>();
        CompletableFuture<JsonNode> earlier = pulls.putIfAbsent(image, mine);
        if (earlier == null) {
            THREADS.newThread(() -> complete(image, mine)).start();
        }
        try {
            return requireNonNullElse(earlier, mine).get(WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new NotYet("the image " + image + " to be pulled");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for the image " + image);
        } catch (ExecutionException e) {
            Fault fault = e.getCause() instanceof Refusal refusal
                    ? refusal.fault()
                    : Fault.of(ErrorCode.PROVIDER_UNAVAILABLE, String.valueOf(e.getCause()));
            throw fault.withMessage("cannot pull the image \"" + image + "\": " + fault.message())
                    .withField("image")
                    .refusal();
        }
    }

    private void complete(String image, CompletableFuture<JsonNode> result) {
        try {
            // A pull may have ended since the caller looked.
            if (api.find(path(image)).isEmpty()) {
                pull(image);
            }
            result.complete(api.get(path(image)));
            pulls.remove(image, result);
        } catch (IOException | RuntimeException e) {
            result.completeExceptionally(e);
            LATER.execute(() -> pulls.remove(image, result));
        }
    }

    private void pull(String image) throws IOException {
        // With no tag, Docker would pull every tag of the repository.
        String reference = image.indexOf(':', image.lastIndexOf('/') + 1) < 0 ? image + ":latest" : image;
        HttpApi.Reply reply =
                api.call("POST", "/images/create?fromImage=" + HttpApi.escape(reference), null, LONGEST_PULL);
        DockerApi.orThrow(reply);
        // The status is sent before the work is done: a failure is a line of the stream.
        try (MappingIterator<JsonNode> lines =
                Json.MAPPER.readerFor(JsonNode.class).readValues(reply.body())) {
            while (lines.hasNextValue()) {
                JsonNode line = lines.nextValue();
                if (line.has("errorDetail")) {
                    throw DaemonError.of(
                            "Docker",
                            reply.status(),
                            line.at("/errorDetail/message").asText());
                }
            }
        }
    }

    private static String path(String image) {
        return "/images/" + HttpApi.escape(image) + "/json";
    }
}
