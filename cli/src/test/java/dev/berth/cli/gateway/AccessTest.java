package dev.berth.cli.gateway;

import static dev.berth.gateway.Results.model;
import static dev.berth.gateway.Results.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.berth.gateway.Results;
import java.net.URI;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every route, with every kind of token and with none. */
class AccessTest {
    private static final Set<String> READERS = Set.of("admin", "owner", "writer", "reader");
    private static final Set<String> WRITERS = Set.of("admin", "owner", "writer");
    private static final Set<String> ADMINS = Set.of("admin", "owner");
    private static final Set<String> ANYONE = Set.of();
    private static final String ALERT = "{'alerts':[{'status':'firing'}]}";

    private static ScriptedDecider decider;
    private static TestGateway gateway;

    record Route(String path, String body, Set<String> allowed) {}

    static Stream<Route> routes() {
        return Stream.of(
                submit("'op':'add-machines','machines':[{}]", WRITERS),
                submit("'op':'cancel','request':'r','manager':'writer'", WRITERS),
                submit("'op':'cancel','request':'r','manager':'release'", ADMINS),
                submit("'op':'add-model'", ADMINS),
                submit("'op':'destroy-model'", ADMINS),
                submit("'op':'block','level':'all'", ADMINS),
                submit("'op':'unblock'", ADMINS),
                new Route("/v1/triggers/web-load", ALERT, Set.of("admin", "owner", "alerts")),
                new Route("/v1/triggers/db-load", ALERT, Set.of("admin", "stranger")),
                new Route("/v1/models", null, Sets.union(READERS, Set.of("stranger"))),
                new Route("/v1/models/prod", null, READERS),
                new Route("/v1/models/prod/machines", null, READERS),
                new Route("/v1/models/prod/applications", null, READERS),
                new Route("/v1/models/prod/requests", null, READERS),
                new Route("/v1/models/prod/requests/r", null, READERS),
                new Route("/v1/models/prod/requests/r/items", null, READERS),
                new Route("/v1/models/prod/requests/r/events", null, READERS),
                new Route("/v1/activity", null, Sets.union(READERS, Set.of("stranger"))),
                new Route("/v1/activity?model=prod", null, READERS),
                new Route("/v1/token", null, TestGateway.TOKENS.keySet()),
                new Route("/", null, ANYONE),
                new Route("/console/preact.js", null, ANYONE),
                new Route("/healthz", null, ANYONE),
                new Route("/readyz", null, ANYONE),
                new Route("/metrics", null, ANYONE),
                new Route("/openapi.json", null, ANYONE));
    }

    @BeforeAll
    static void start() {
        decider = new ScriptedDecider();
        decider.commit(
                model("other"),
                model("prod"),
                run("prod", "r", 1, "succeeded", 0, "endedAt", Instant.now()),
                Results.application("prod", "web"),
                Results.machine("prod", "0", "units", List.of("web/0")));
        gateway = new TestGateway(decider.topics());
    }

    @AfterAll
    static void stop() {
        gateway.close();
        decider.close();
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aRouteServesExactlyThoseWhoMayUseIt(Route route) {
        for (String token : Iterables.concat(TestGateway.TOKENS.keySet(), Arrays.asList(null, "admi", "admin2"))) {
            int status = gateway.call(token, route.path(), route.body()).join().status();

            if (route.allowed().isEmpty() || (token != null && route.allowed().contains(token))) {
                assertThat(status).as(token).isIn(200, 202);
            } else {
                assertThat(status)
                        .as(token)
                        .isEqualTo(token != null && TestGateway.TOKENS.containsKey(token) ? 403 : 401);
            }
        }
    }

    @Test
    void theTableHasEveryDescribedRoute() {
        ApiDescription api = ApiDescription.of(gateway);

        assertThat(routes().map(route ->
                        api.pathOf(URI.create(route.path()).getPath()).orElseThrow()))
                .hasSameElementsAs(api.paths());
    }

    @Test
    void theListOfModelsHoldsOnlyTheTokensOwn() {
        JsonNode page =
                gateway.call("reader", "/v1/models?limit=1", null).join().json();

        assertThat(page.findValuesAsText("name")).containsExactly("prod");
        assertThat(gateway.call("stranger", "/v1/models?limit=1", null)
                        .join()
                        .json()
                        .get("next")
                        .isNull())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"reader, 1", "stranger, 0"})
    void activityCountsOnlyTheTokensOwnModels(String token, int requests) {
        JsonNode activity = gateway.call(token, "/v1/activity", null).join().json();

        assertThat(activity.findValues("requests").stream()
                        .mapToInt(JsonNode::asInt)
                        .sum())
                .isEqualTo(requests);
    }

    @Test
    void aTokenIsToldItsRightsAndNothingElse() {
        assertThat(gateway.call("reader", "/v1/token", null).join().response().body())
                .isEqualTo("{'name':'reader','role':'read','models':['prod'],'triggers':[]}".replace('\'', '"'));
    }

    @ParameterizedTest
    @ValueSource(strings = {"none.js", "ConsoleFiles.class", "..%2Fconsole%2Fmain.js"})
    void theConsoleServesOnlyItsOwnFiles(String file) {
        assertThat(gateway.call(null, "/console/" + file, null).join().status()).isEqualTo(404);
    }

    @Test
    void aRefusalDoesNotTellWhetherAModelTriggerOrRouteExists() {
        assertThat(gateway.call("reader", "/v1/models/none", null).join().status())
                .isEqualTo(403);
        assertThat(gateway.call("alerts", "/v1/triggers/none", ALERT).join().status())
                .isEqualTo(403);
        assertThat(gateway.call(null, "/v1/none", null).join().header("www-authenticate"))
                .isEqualTo("Bearer");
    }

    private static Route submit(String fields, Set<String> allowed) {
        return new Route("/v1/requests", "{'model':'prod'," + fields + "}", allowed);
    }
}
