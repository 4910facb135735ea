package dev.berth.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.berth.cli.gateway.TestGateway.Answer;
import dev.berth.cli.testing.TestKafka;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.summary.ErrorGroup;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two gateways in front of a real decider. */
class FleetApiTest {
    private static TwoGatewayFleet fleet;

    @BeforeAll
    static void start() throws IOException {
        fleet = new TwoGatewayFleet(TestKafka.properties());
    }

    @AfterAll
    static void stop() {
        fleet.close();
    }

    @Test
    void twentyCopiesOfANotificationAcrossTwoGatewaysMakeOneStep() {
        fleet.succeed("'model':'prod','op':'add-model'");
        fleet.succeed("'model':'prod','op':'add-units','application':'web'");

        List<Answer> answers = atOnce(
                20,
                copy -> fleet.gateway(copy)
                        .call(
                                "alerts",
                                "/v1/triggers/web-load?wait=60s",
                                "{'version':'4','alerts':[{'status':'firing','labels':{'alertname':'Busy'}}]}"));

        assertThat(answers)
                .extracting(answer -> answer.as(Summary.class))
                .allSatisfy(summary -> assertThat(summary)
                        .extracting(Summary::state, Summary::manager, Summary::sender)
                        .containsExactly(RequestState.SUCCEEDED, "web-load", "alerts"));
        assertThat(fleet.running("prod")).isEqualTo(3);
    }

    @Test
    void aCloudEventSetsATargetWithinTheBoundsAndItsDuplicateDoesNothing() {
        fleet.succeed("'model':'other','op':'add-model'");
        fleet.succeed("'model':'other','op':'add-units','application':'db'");

        Answer binary = fleet.gateway(0)
                .post(
                        "/v1/triggers/db-load?wait=60s",
                        "{'units':9}",
                        "Ce-Specversion",
                        "1.0",
                        "Ce-Type",
                        "t",
                        "Ce-Source",
                        "/shop",
                        "Ce-Id",
                        "1",
                        "Content-Type",
                        "application/json");
        Answer structured = fleet.gateway(1)
                .post(
                        "/v1/triggers/db-load?wait=60s",
                        "{'specversion':'1.0','type':'t','source':'/shop','id':'1','data':{'units':9}}",
                        "Content-Type",
                        "application/cloudevents+json");

        assertThat(List.of(binary, structured))
                .extracting(answer -> answer.as(Summary.class).replayed())
                .containsExactly(false, true);
        assertThat(fleet.running("other")).isEqualTo(3);
    }

    @Test
    void ofRacingRequestsWithOneIdOnlyTheFirstContentIsCarriedOut() {
        fleet.succeed("'model':'race','op':'add-model'");

        List<Answer> answers = atOnce(
                20,
                copy -> fleet.gateway(copy)
                        .call(
                                "admin",
                                "/v1/requests?wait=60s",
                                "{'id':'r','model':'race','op':'add-machines','machines':[{'count':" + (1 + copy / 10)
                                        + "}]}"));

        assertThat(answers).filteredOn(answer -> answer.status() == 422).hasSize(10);
        List<Summary> summaries = answers.stream()
                .filter(answer -> answer.status() == 200)
                .map(answer -> answer.as(Summary.class))
                .toList();
        assertThat(summaries)
                .hasSize(10)
                .filteredOn(summary -> !summary.replayed())
                .hasSize(1);
        assertThat(fleet.running("race")).isEqualTo(summaries.get(0).counts().succeeded());
    }

    @Test
    void fiveHundredContainersOnAMissingParentAreOneErrorGroup() {
        fleet.succeed("'model':'partial','op':'add-model'");

        Summary summary = fleet.gateway(0)
                .post(
                        "/v1/requests?wait=60s",
                        "{'model':'partial','op':'add-machines','machines':[{'count':2},{'count':500,'placement':'lxd:99'}]}")
                .as(Summary.class);

        assertThat(summary)
                .extracting(Summary::state, Summary::message)
                .containsExactly(RequestState.PARTIAL, "failed to create 500 machines");
        assertThat(summary.errors())
                .extracting(ErrorGroup::code, ErrorGroup::count)
                .containsExactly(tuple(ErrorCode.MACHINE_NOT_FOUND, 500));
    }

    @Test
    void aStreamLongerThanItsWindowIsAnsweredWholeToAClientThatReadsOnlyAtTheEnd() {
        fleet.succeed("'model':'bulk','op':'add-model'");
        List<String> ids =
                IntStream.range(0, 10_000).mapToObj(line -> "line-" + line).toList();
        String body = ids.stream()
                .map(id -> "{'id':'" + id + "','model':'bulk','op':'add-machines','machines':[{}]}" + " ".repeat(1000))
                .collect(Collectors.joining("\n"));

        List<JsonNode> lines = fleet.gateway(0)
                .post("/v1/requests?wait=60s", body, "Content-Type", "application/x-ndjson")
                .lines();

        assertThat(lines).allMatch(line -> line.path("state").asText().equals("succeeded"));
        assertThat(Lists.transform(lines, line -> line.path("id").asText())).isEqualTo(ids);
        assertThat(fleet.running("bulk")).isEqualTo(ids.size());
    }

    private static List<Answer> atOnce(int count, IntFunction<CompletableFuture<Answer>> call) {
        return Lists.transform(IntStream.range(0, count).mapToObj(call).toList(), CompletableFuture::join);
    }
}
