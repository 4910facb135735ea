package dev.berth.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteStreams;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The client against a real fleet, through a relay that cuts connections. */
class BerthClientTest {
    private final TestFleet fleet = TestFleet.shared();
    private final String model = fleet.newModel("sim");
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger cutsLeft = new AtomicInteger();
    private ServerSocket relay;

    @AfterEach
    void stopRelay() throws IOException {
        if (relay != null) {
            relay.close();
        }
        threads.shutdownNow();
    }

    @Test
    void aLostAnswerIsAskedForAgainUnderTheSameId() throws IOException {
        Summary summary = cuttingAnswers(4, 20).run(machine("lost"), Deadline.NEVER);

        assertThat(cutsLeft).hasValueLessThanOrEqualTo(0);
        assertThat(summary.state()).isEqualTo(RequestState.SUCCEEDED);
        assertThat(fleet.client().machines(model, MachineFilter.ALL)).hasSize(1);
    }

    @Test
    void aBatchWhoseAnswersBreakOffMidLineStillEndsWithEachRequestDoneOnce() throws IOException {
        List<Request> requests =
                IntStream.range(0, 1200).mapToObj(index -> machine("r" + index)).toList();
        Map<Integer, Reply> replies = new HashMap<>();

        cuttingAnswers(3, 30_000).runAll(requests, Deadline.NEVER, replies::put);

        assertThat(cutsLeft).hasValueLessThanOrEqualTo(0);
        assertThat(replies).hasSize(1200).allSatisfy((index, reply) -> {
            Summary summary = ((Reply.Summarized) reply).summary();
            assertThat(summary.state()).isEqualTo(RequestState.SUCCEEDED);
            assertThat(summary.items().get(0).machine().number()).isEqualTo((long) index);
        });
        assertThat(fleet.client().machines(model, MachineFilter.ALL)).hasSize(1200);
    }

    @Test
    void progressEndsWithTheFinalSummary() {
        BerthClient client = fleet.client();
        String slow = fleet.newModel("slow");
        client.send(Request.of("watched", slow, machine("watched").op()));
        List<RequestState> states = new ArrayList<>();

        client.follow(slow, "watched", summary -> states.add(summary.state()));

        assertThat(states).contains(RequestState.RUNNING).endsWith(RequestState.SUCCEEDED);
    }

    private Request machine(String id) {
        return Requests.read("{\"id\": \"%s\", \"model\": \"%s\", \"op\": \"add-machines\", \"machines\": [{}]}"
                .formatted(id, model)
                .getBytes(UTF_8));
    }

    /** A client whose first connections pass each request on whole, and only so many bytes of the answer. */
    private BerthClient cuttingAnswers(int connections, int bytes) throws IOException {
        cutsLeft.set(connections);
        relay = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
        var unused = threads.submit(() -> {
            while (true) {
                Socket near = relay.accept();
                int limit = cutsLeft.getAndDecrement() > 0 ? bytes : Integer.MAX_VALUE;
                var unusedRelay = threads.submit(() -> pass(near, limit));
            }
        });
        return new BerthClient(Endpoint.of(URI.create("http://127.0.0.1:" + relay.getLocalPort()), fleet.token()));
    }

    private long pass(Socket near, int limit) throws IOException {
        try (near;
                Socket far =
                        new Socket(InetAddress.getLoopbackAddress(), fleet.url().getPort())) {
            var unused = threads.submit(() -> near.getInputStream().transferTo(far.getOutputStream()));
            return ByteStreams.limit(far.getInputStream(), limit).transferTo(near.getOutputStream());
        }
    }
}
