package dev.berth.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JavaType;
import dev.berth.schemas.inventory.ApplicationView;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.inventory.Page;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Durations;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.text.Names;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to a gateway and reads its inventory. It is safe for many threads.
 *
 * <p>A call that meets a lost connection or an overloaded gateway is made again with the same id, so it never doubles
 * anything. Methods throw {@link ProblemException} for a refusal and {@link UnreachableException} once the endpoint's
 * patience has run out. A request that fails is not an exception: its summary says so.
 */
public final class BerthClient {
    private static final Duration LONG_POLL = Duration.ofSeconds(30);
    private static final int PAGE = 1000;
    private static final String EVENT_DATA = "data:";

    /** Hears of the request at an index: once it is accepted, and again when it ends unless it had ended by then. */
    public interface ReplyListener {
        void onReply(int index, Reply reply);
    }

    private final Transport transport;

    public BerthClient(Endpoint endpoint) {
        this.transport = new Transport(endpoint);
    }

    /** Returns as soon as the request is safely stored. */
    public Summary send(Request request) {
        return post(request, Duration.ZERO, Deadline.NEVER);
    }

    /** Sends a request and waits for its end. The summary is not final if the deadline came first. */
    public Summary run(Request request, Deadline deadline) {
        return finish(request, post(request, LONG_POLL, deadline), deadline);
    }

    /** Sends requests in their order, without waiting for any to end. */
    public void sendAll(List<Request> requests, ReplyListener listener) {
        new Batch(this, transport, requests, Deadline.NEVER, listener).send();
    }

    /** Sends requests in their order, and waits until all have ended or the deadline has come. */
    public void runAll(List<Request> requests, Deadline deadline, ReplyListener listener) {
        new Batch(this, transport, requests, deadline, listener).run();
    }

    /** A request's summary as it is now. */
    public Summary summary(String model, String id) {
        return get(requestPath(model, id), BerthClient::readSummary);
    }

    /** Waits for the end of a request that was sent earlier. */
    public Summary await(String model, String id, Deadline deadline) {
        Summary summary;
        do {
            summary = transport.send(
                    () -> {
                        Duration wait = deadline.bound(LONG_POLL);
                        return Transport.Call.get(requestPath(model, id) + "?wait=" + Durations.format(wait), wait);
                    },
                    BerthClient::readSummary,
                    deadline);
        } while (!summary.state().isFinal() && !deadline.passed());
        return summary;
    }

    /** Tells of a request's progress, from the gateway's server-sent events, and returns its final summary. */
    public Summary follow(String model, String id, Consumer<Summary> progress) {
        return transport.send(
                () -> Transport.Call.get(requestPath(model, id) + "/events", LONG_POLL),
                events -> readEvents(events, progress),
                Deadline.NEVER);
    }

    /** All of a request's items that have ended. Like the other lists, it is fetched page by page as it is read. */
    public Stream<Item> items(Summary summary) {
        return summary.next() == null
                ? summary.items().stream()
                : list(requestPath(summary.model(), summary.id()) + "/items", "", Item.class);
    }

    public Stream<ModelView> models() {
        return list("/v1/models", "", ModelView.class);
    }

    public ModelView model(String name) {
        return get(modelPath(name), answer -> Json.MAPPER.readValue(answer.readAllBytes(), ModelView.class));
    }

    public Stream<MachineView> machines(String model, MachineFilter filter) {
        StringBuilder query = new StringBuilder();
        filter.labels().forEach((key, value) -> query.append(parameter("label", key + "=" + value)));
        query.append(parameter("request", filter.request())).append(parameter("state", filter.state()));
        return list(modelPath(model) + "/machines", query.toString(), MachineView.class);
    }

    /** Each with its count of units, and with the units themselves only if they are wanted. */
    public Stream<ApplicationView> applications(String model, boolean withUnits) {
        return list(modelPath(model) + "/applications", withUnits ? "" : parameter("units", 0), ApplicationView.class);
    }

    /** A model's requests, newest first; all of them if no state is given. */
    public Stream<Summary> requests(String model, @Nullable RequestState state) {
        return list(modelPath(model) + "/requests", parameter("state", state), Summary.class);
    }

    Summary finish(Request request, Summary soFar, Deadline deadline) {
        Summary summary = soFar;
        // Until it has been judged, the id may turn out to be another request's, whose summary a GET would show.
        while (summary.state() == RequestState.ACCEPTED && !deadline.passed()) {
            summary = post(request, LONG_POLL, deadline);
        }
        return summary.state().isFinal() || deadline.passed()
                ? summary
                : await(request.model(), request.id(), deadline);
    }

    private Summary post(Request request, Duration wait, Deadline deadline) {
        String json = new String(Requests.write(request), UTF_8);
        return transport.send(
                () -> Transport.Call.submit("application/json", json, deadline.bound(wait)),
                BerthClient::readSummary,
                deadline);
    }

    private <T> T get(String path, Transport.Reader<T> reader) {
        return transport.send(() -> Transport.Call.get(path, Duration.ZERO), reader, Deadline.NEVER);
    }

    private <T> Stream<T> list(String path, String filters, Class<T> item) {
        JavaType type = Json.MAPPER.getTypeFactory().constructParametricType(Page.class, item);
        Transport.Reader<Page<T>> reader = answer -> Json.MAPPER.readValue(answer.readAllBytes(), type);
        String first = path + "?limit=" + PAGE + filters;
        return Stream.iterate(
                        Optional.of(get(first, reader)),
                        Optional::isPresent,
                        page -> page.map(Page::next).map(next -> get(first + parameter("after", next), reader)))
                .flatMap(page -> page.orElseThrow().items().stream());
    }

    private static Summary readSummary(InputStream answer) throws IOException {
        return Json.MAPPER.readValue(answer.readAllBytes(), Summary.class);
    }

    private static Summary readEvents(InputStream events, Consumer<Summary> progress) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(events, UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.startsWith(EVENT_DATA)) {
                Summary summary = Json.MAPPER.readValue(line.substring(EVENT_DATA.length()), Summary.class);
                progress.accept(summary);
                if (summary.state().isFinal()) {
                    return summary;
                }
            }
        }
        throw new IOException("the events ended early");
    }

    private static String parameter(String name, @Nullable Object value) {
        return value == null ? "" : "&" + name + "=" + URLEncoder.encode(value.toString(), UTF_8);
    }

    private static String modelPath(String model) {
        return "/v1/models/" + Names.MODEL.check("model", model);
    }

    private static String requestPath(String model, String id) {
        return modelPath(model) + "/requests/" + URLEncoder.encode(Names.REQUEST.check("id", id), UTF_8);
    }
}
