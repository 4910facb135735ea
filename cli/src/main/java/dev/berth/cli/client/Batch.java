package dev.berth.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.summary.Problem;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Sends many requests in their order, as JSON Lines, and waits for all of them.
 *
 * <p>The JDK reads an answer only once the whole body is sent, and a gateway stops reading from a sender that does
 * not read. So requests go in slices that fit a socket's buffers, and a lost connection repeats at most one slice.
 */
final class Batch {
    private static final int SLICE_BYTES = 64 * 1024;
    private static final Duration SLICE_WAIT = Duration.ofSeconds(1);
    private static final int MOST_OPEN = Limits.OPEN_REQUESTS_PER_MODEL / 2;

    private record Line(int index, String json) {}

    private record Open(int index, Summary soFar) {}

    private final BerthClient client;
    private final Transport transport;
    private final List<Request> requests;
    private final Deadline deadline;
    private final BerthClient.ReplyListener listener;
    private final Deque<Open> open = new ArrayDeque<>();

    Batch(
            BerthClient client,
            Transport transport,
            List<Request> requests,
            Deadline deadline,
            BerthClient.ReplyListener listener) {
        this.client = client;
        this.transport = transport;
        this.requests = requests;
        this.deadline = deadline;
        this.listener = listener;
    }

    void send() {
        sendSlices(Duration.ZERO);
    }

    void run() {
        sendSlices(SLICE_WAIT);
        awaitAllBut(0);
    }

    private void sendSlices(Duration wait) {
        Map<String, Line> slice = new LinkedHashMap<>();
        int bytes = 0;
        for (int index = 0; index < requests.size(); index++) {
            Request request = requests.get(index);
            String key = request.model() + "/" + request.id();
            byte[] json = Requests.write(request);
            if (bytes + json.length > SLICE_BYTES || slice.containsKey(key)) {
                sendSlice(slice, wait);
                bytes = 0;
                if (!wait.isZero()) {
                    awaitAllBut(MOST_OPEN);
                }
            }
            slice.put(key, new Line(index, new String(json, UTF_8)));
            bytes += json.length + 1;
        }
        sendSlice(slice, wait);
    }

    /** Empties the slice. Each try sends only the lines that have no answer yet. */
    private void sendSlice(Map<String, Line> slice, Duration wait) {
        if (!slice.isEmpty()) {
            transport.send(
                    () -> Transport.Call.submit(
                            "application/x-ndjson",
                            slice.values().stream().map(Line::json).collect(Collectors.joining("\n")),
                            deadline.bound(wait)),
                    answer -> readReplies(answer, slice),
                    deadline);
        }
    }

    private boolean readReplies(InputStream answer, Map<String, Line> slice) throws IOException {
        String reason = "the answer ended early";
        MappingIterator<JsonNode> lines =
                Json.MAPPER.readerFor(JsonNode.class).readValues(Json.MAPPER.createParser(answer));
        while (lines.hasNextValue()) {
            JsonNode line = lines.nextValue();
            Reply reply = line.has("state")
                    ? new Reply.Summarized(Json.MAPPER.treeToValue(line, Summary.class))
                    : new Reply.Refused(Json.MAPPER.treeToValue(line, Problem.class));
            if (reply instanceof Reply.Refused refused && Transport.isPassing(refused.problem())) {
                reason = refused.problem().detail();
                continue;
            }
            Line sent = slice.remove(
                    line.path("model").asText() + "/" + line.path("id").asText());
            if (sent != null) {
                accept(sent.index(), reply);
            } else if (reply instanceof Reply.Refused refused) {
                throw new ProblemException(refused.problem());
            }
        }
        if (!slice.isEmpty()) {
            throw new IOException(reason);
        }
        return true;
    }

    private void accept(int index, Reply reply) {
        listener.onReply(index, reply);
        if (!reply.isFinal() && reply instanceof Reply.Summarized soFar) {
            open.add(new Open(index, soFar.summary()));
        }
    }

    private void awaitAllBut(int most) {
        while (open.size() > most && !deadline.passed()) {
            Open oldest = open.remove();
            Reply reply;
            try {
                reply = new Reply.Summarized(client.finish(requests.get(oldest.index()), oldest.soFar(), deadline));
            } catch (ProblemException e) {
                reply = new Reply.Refused(e.problem());
            }
            listener.onReply(oldest.index(), reply);
        }
    }
}
