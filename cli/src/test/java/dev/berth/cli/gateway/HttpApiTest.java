package dev.berth.cli.gateway;

import static dev.berth.gateway.Results.failed;
import static dev.berth.gateway.Results.items;
import static dev.berth.gateway.Results.machine;
import static dev.berth.gateway.Results.model;
import static dev.berth.gateway.Results.run;
import static dev.berth.gateway.Results.succeeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.cli.gateway.TestGateway.Answer;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.ModelStatus;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.Problem;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.RequestHeaders;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two real gateways on real Kafka, with the test as their decider. */
class HttpApiTest {
    private static final String TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

    private static ScriptedDecider decider;
    private static TestGateway gateway;
    private static TestGateway second;
    private static Tap summaries;

    @BeforeAll
    static void start() {
        decider = new ScriptedDecider();
        decider.commit(model("prod"));
        gateway = new TestGateway(decider.topics());
        second = new TestGateway(decider.topics());
        summaries = new Tap(decider.topics().summaries());
    }

    @AfterAll
    static void stop() {
        summaries.close();
        second.close();
        gateway.close();
        decider.close();
    }

    @Test
    void aWaitingCallerGetsTheFinalSummaryWhichIsAlsoPublishedWithItsTrace() {
        var call = gateway.call("writer", "/v1/requests?wait=60s", request("waited"), "traceparent", TRACE);
        var record = decider.requests().take("waited");
        String nonce = Tap.header(record, RequestHeaders.NONCE);
        var end = run(
                "prod",
                "waited",
                1,
                "partial",
                2,
                "nonce",
                nonce,
                "trace",
                Map.of("traceparent", Tap.header(record, "traceparent")));
        decider.commit(run("prod", "waited", 1, "running", 2, "nonce", nonce));
        decider.abort(items(end, 0, List.of(succeeded(0), succeeded(1))));
        decider.commit(items(end, 0, List.of(succeeded(0), failed(1, "no"))), end);

        Answer answer = call.join();

        assertThat(record.key()).isEqualTo("prod");
        assertThat(Tap.header(record, RequestHeaders.SENDER)).isEqualTo("writer");
        assertThat(answer.status()).isEqualTo(200);
        assertThat(answer.as(Summary.class).counts()).isEqualTo(new Counts(2, 1, 1, 0));
        var published = summaries.take("waited");
        assertThat(published.key()).isEqualTo("prod/waited");
        assertThat(published.value()).isEqualTo(answer.response().body());
        assertThat(Tap.header(published, "traceparent")).isEqualTo(TRACE);
    }

    @Test
    void withNoDeciderARequestIsAcceptedAndItsLocationCanBeWaitedOn() {
        decider.commit(run("prod", "patient", 10, "rejected", 0));
        Answer answer =
                gateway.post("/v1/requests", "{'model':'prod','op':'destroy-model'}", "Idempotency-Key", "\"patient\"");
        String location = answer.header("location");

        assertThat(answer.status()).isEqualTo(202);
        assertThat(gateway.get(location).as(Summary.class).state()).isEqualTo(RequestState.ACCEPTED);
        assertThat(gateway.get(location + "/items").json().get("items")).isEmpty();

        var waiting = gateway.call("admin", location + "?wait=60s", null);
        decider.commit(run("prod", "patient", 11, "succeeded", 0, "nonce", decider.nonceOf("patient")));

        assertThat(waiting.join().as(Summary.class).state()).isEqualTo(RequestState.SUCCEEDED);
    }

    @Test
    void eachSubmissionOfOneIdGetsItsOwnVerdict() {
        decider.commit(run("prod", "twice", 20, "succeeded", 0));
        var same = gateway.call("admin", "/v1/requests?wait=60s", request("twice"));
        String sameNonce = decider.nonceOf("twice");
        var other = gateway.call("admin", "/v1/requests", request("twice"));

        decider.commit(
                new Result.Resubmitted("prod", "twice", 20, decider.nonceOf("twice"), false, Map.of()),
                new Result.Resubmitted("prod", "twice", 20, sameNonce, true, Map.of()));

        assertThat(same.join().as(Summary.class).replayed()).isTrue();
        assertThat(other.join().status()).isEqualTo(422);
        assertThat(gateway.get("/v1/models/prod/requests/twice")
                        .as(Summary.class)
                        .replayed())
                .isFalse();
        assertThat(Stream.generate(() -> summaries.take("twice").value())
                        .limit(9)
                        .takeWhile(value -> !value.contains("\"replayed\":true")))
                .contains(other.join().response().body());
    }

    @Test
    void aDeciderAtItsBoundIsA503() {
        var call = gateway.call("admin", "/v1/requests?wait=60s", request("crowded"));
        decider.commit(run(
                "prod",
                "crowded",
                30,
                "rejected",
                0,
                "nonce",
                decider.nonceOf("crowded"),
                "errors",
                List.of(Fault.of(ErrorCode.OVERLOADED, "full"))));

        assertThat(call.join().status()).isEqualTo(503);
        assertThat(call.join().header("retry-after")).isEqualTo("1");
        assertThat(call.join().as(Problem.class).id()).isEqualTo("crowded");
    }

    @Test
    void whatHasBeenCommittedShowsAtOnceOnAnyGateway() {
        decider.commit(model("fresh"));
        for (int round = 1; round <= 10; round++) {
            decider.commit(IntStream.range(round * 1000, round * 1000 + 1000)
                    .mapToObj(id -> machine("fresh", "" + id))
                    .toArray(Result[]::new));
            decider.commit(run("fresh", "r" + round, round, "succeeded", 0));
            assertThat(gateway.get("/v1/models/fresh/requests/r" + round + "?wait=30s")
                            .status())
                    .isEqualTo(200);

            assertThat(second.get("/v1/models/fresh").as(ModelStatus.class).machines())
                    .containsEntry(MachineState.RUNNING, round * 1000L);
        }
        JsonNode page = second.get("/v1/models/fresh/machines?limit=2&after=9998&state=running&request=r")
                .json();
        assertThat(page.findValuesAsText("id")).containsExactly("9999", "10000");
        assertThat(second.get("/metrics").response().body())
                .contains("berth_machines{state=\"running\"} 10000", "berth_kafka_up 1");
    }

    @Test
    void eventsShowProgressAndEndWithTheFinalSummary() {
        var running = run("prod", "live", 40, "running", 2);
        decider.commit(running);
        Iterator<String> messages = gateway.stream("/v1/models/prod/requests/live/events")
                .filter(line -> line.startsWith("data: "))
                .map(line -> Json.read(line.substring(6).getBytes(UTF_8), Summary.class)
                        .message())
                .iterator();

        assertThat(messages.next()).isEqualTo("created 0 of 2 machines so far");
        decider.commit(items(running, 0, List.of(succeeded(0))));
        assertThat(messages.next()).isEqualTo("created 1 of 2 machines so far");
        decider.commit(items(running, 1, List.of(succeeded(1))), run("prod", "live", 40, "succeeded", 2));
        assertThat(messages).toIterable().containsExactly("created 2 machines");
    }

    @Test
    void aStreamOfRequestsIsAnsweredLineByLineInOrder() {
        String body = String.join(
                "\r\n",
                "\uFEFF" + request("first"),
                "",
                "{",
                "{'id':'typo','model':'prod','op':'add-machines','machine':[]}",
                "x".repeat(Limits.REQUEST_BYTES),
                "{'model':'other','op':'cancel','request':'r'}",
                "{'model':'prod','op':'cancel','request':'r'}");
        var call = gateway.call(
                "writer",
                "/v1/requests?wait=60s",
                body,
                "Content-Type",
                "application/x-ndjson",
                "Idempotency-Key",
                "job");
        decider.commit(run("prod", "job-7", 51, "succeeded", 0, "nonce", decider.nonceOf("job-7")));
        decider.commit(run("prod", "first", 50, "failed", 0, "nonce", decider.nonceOf("first")));

        List<JsonNode> lines = call.join().lines();

        assertThat(lines)
                .extracting(line -> line.path("id").asText() + " "
                        + line.path(line.has("state") ? "state" : "status").asText())
                .containsExactly("first failed", " 400", "typo 400", " 413", "job-6 403", "job-7 succeeded");
        assertThat(lines.get(1).get("detail").asText()).startsWith("line 3: invalid JSON");
    }

    @Test
    void aCallerThatHangsUpGivesUpItsPlace() {
        decider.commit(run("prod", "dropped", 60, "running", 1));
        try (Stream<String> events = second.stream("/v1/models/prod/requests/dropped/events")) {
            assertThat(events.iterator().next()).isEqualTo("event: summary");
            assertThat(second.get("/metrics").response().body()).contains("berth_gateway_waiting 1.0");
        }

        await().until(() -> second.get("/metrics").response().body().contains("berth_gateway_waiting 0.0"));
    }

    @Test
    void aBodyIsTakenUpToItsLimit() {
        String atLimit = request("large")
                + " ".repeat(Limits.REQUEST_BYTES - request("large").length());
        var call = gateway.call("admin", "/v1/requests?wait=60s", atLimit);
        decider.commit(run("prod", "large", 70, "succeeded", 0, "nonce", decider.nonceOf("large")));

        assertThat(call.join().status()).isEqualTo(200);
        assertThat(gateway.post("/v1/requests", atLimit + " ").status()).isEqualTo(413);
        assertThat(gateway.post("/v1/requests", atLimit.repeat(20)).status()).isEqualTo(413);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            400 | invalid-request    | model   | /v1/requests                            | {'op':'destroy-model'}
            400 | invalid-request    | forc    | /v1/requests                            | {'model':'prod','op':'destroy-model','forc':true}
            400 | invalid-request    |         | /v1/requests                            | ``
            400 | invalid-request    | wait    | /v1/requests?wait=soon                  | {}
            400 | invalid-request    | lable   | /v1/models/prod/machines?lable=a=b      |
            400 | invalid-request    | label   | /v1/models/prod/machines?label=a        |
            400 | invalid-request    | state   | /v1/models/prod/machines?state=up       |
            400 | invalid-machine-id | after   | /v1/models/prod/machines?after=x        |
            400 | invalid-request    | limit   | /v1/models?limit=1001                   |
            404 | model-not-found    |         | /v1/models/none/machines                |
            404 | model-not-found    |         | /v1/models/none/requests                |
            404 | request-not-found  |         | /v1/models/prod/requests/none           |
            404 | request-not-found  |         | /v1/models/prod/requests/none/items     |
            404 | not-found          |         | /v1/triggers/none                       | {}
            404 | not-found          |         | /v1/nothing                             |
            405 | not-found          |         | /v1/requests                            |
            """)
    void whatCannotBeServedIsAProblemThatNamesTheField(
            int status, String code, String field, String path, String body) {
        Answer answer = gateway.call("admin", path, body).join();

        assertThat(answer.header("content-type")).isEqualTo("application/problem+json");
        assertThat(answer.as(Problem.class))
                .extracting(Problem::status, problem -> problem.code().toString(), Problem::field)
                .containsExactly(status, code, field);
        assertThat(answer.status()).isEqualTo(status);
    }

    static String request(String id) {
        return "{'id':'" + id + "','model':'prod','op':'add-machines','machines':[{'count':2}]}";
    }
}
