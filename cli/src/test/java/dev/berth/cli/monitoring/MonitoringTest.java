package dev.berth.cli.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.text.Json;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the metrics, the alert rules, the dashboard and their page against each other, and against real Prometheus. */
class MonitoringTest {
    private static final Path FOLDER = Launcher.CHECKOUT.resolve("ops/monitoring");
    private static final Path RULES = FOLDER.resolve("berth.rules.yml");
    private static final Path PAGE = Launcher.CHECKOUT.resolve("docs/operations/monitoring.md");
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static HttpServer receiver;
    private static TestFleet fleet;
    private static String scraped;

    private final Launcher launcher = new Launcher();

    @BeforeAll
    static void doSomeOfEverything(@TempDir Path empty) throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.start();
        fleet = TestFleet.start("""
                providers:
                  sim: {type: sim}
                  broken: {type: sim, fail-rate: 1}
                  away: {type: docker, endpoint: "unix://%s/docker.sock"}
                webhooks: [{url: "http://127.0.0.1:%s/", secret: YQ==}]
                """.formatted(empty, receiver.getAddress().getPort()));
        fleet.shell("sim").berth("add-machine -n 5").exits(0);
        fleet.shell("broken").berth("add-machine -n 3").exits(1);
        fleet.shell("away").berth("add-machine --no-wait").exits(0);
        scraped = await().until(
                        () -> get(fleet.url() + "/metrics"),
                        text -> text.contains("berth_requests_total{op=\"add-machines\",state=\"failed\"} 1")
                                && text.contains("berth_webhook_attempts_total")
                                && !text.contains("berth_provider_retries_total{provider=\"away\"} 0"));
    }

    @AfterAll
    static void stop() {
        fleet.close();
        receiver.stop(0);
    }

    @AfterEach
    void killWhatIsLeft() {
        launcher.close();
    }

    @Test
    void theMetricsSayWhatHappenedAndNameNoModel() {
        assertThat(scraped.lines())
                .contains(
                        "berth_requests_total{op=\"add-machines\",state=\"succeeded\"} 1.0",
                        "berth_requests_total{op=\"add-machines\",state=\"partial\"} 0.0",
                        "berth_request_duration_seconds_count{op=\"add-machines\"} 2",
                        "berth_items_total 8.0",
                        "berth_machines{state=\"running\"} 5.0",
                        "berth_provider_tasks_total{provider=\"sim\"} 5.0",
                        "berth_provider_failures_total{code=\"provider-refused\",provider=\"broken\"} 3.0",
                        "berth_provider_retries_total{provider=\"broken\"} 0.0",
                        "berth_ready{role=\"worker\"} 1.0")
                .noneMatch(line -> line.matches(".*model-\\d.*"));
    }

    @Test
    void thePageListsExactlyTheMetricsAndAlertsAndTheAlertsUseOnlyThose() throws IOException {
        String page = Files.readString(PAGE);
        String rules = Files.readString(RULES);
        Set<String> metrics = found("# TYPE (berth_\\w+) (?<!_max )", scraped);
        Set<String> alerts = found("alert: (\\w+)", rules);

        assertThat(found("`(berth_\\w+)", page)).isEqualTo(metrics);
        assertThat(found("(berth_\\w+)", rules)).isSubsetOf(metrics);
        assertThat(found("`(Berth\\w+)`", page)).isEqualTo(alerts);
        assertThat(found("- alertname: (\\w+)", Files.readString(FOLDER.resolve("berth.rules.test.yml"))))
                .isEqualTo(alerts);
    }

    @Test
    void promtoolAcceptsTheMetricsAndTheRulesPassTheirTests() throws IOException {
        BackEnds.program("promtool");
        Path metrics = Files.writeString(launcher.home().resolve("metrics"), scraped);

        launcher.program("bash", "-c", "promtool check metrics <\"$0\"", metrics)
                .end()
                .exits(0);
        launcher.program("promtool", "check rules --lint-fatal", RULES).end().exits(0);
        launcher.program("promtool", "test rules", FOLDER.resolve("berth.rules.test.yml"))
                .end()
                .exits(0);
        launcher.program("promtool", "check config ops/docker/prometheus.yml")
                .end()
                .exits(0);
    }

    @Test
    void everyQueryOfTheDashboardGivesANumberOnARealPrometheus() throws IOException {
        BackEnds.program("prometheus");
        String address = "127.0.0.1:" + Launcher.freePort();
        Path config = Files.writeString(launcher.home().resolve("prometheus.yml"), """
                scrape_configs: [{job_name: berth, scrape_interval: 1s, static_configs: [{targets: ["%s"]}]}]
                """.formatted(
                        fleet.url().getAuthority()));
        launcher.program(
                "prometheus",
                "--web.listen-address=" + address,
                "--config.file=" + config,
                "--storage.tsdb.path=" + launcher.home().resolve("data"));
        List<String> queries =
                Json.MAPPER.readTree(FOLDER.resolve("dashboard.json").toFile()).findValuesAsText("expr");
        Shell shell = fleet.shell("sim");

        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(500))
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> {
                    // A quantile is a number only while there is work.
                    shell.berth("add-machine").exits(0);
                    assertThat(queries).isNotEmpty();
                    for (String query : queries) {
                        String filled = query.replace("$job", "berth").replace("$__rate_interval", "1m");
                        JsonNode answer = Json.MAPPER.readTree(
                                get("http://" + address + "/api/v1/query?query=" + URLEncoder.encode(filled, UTF_8)));
                        assertThat(answer.findValues("value"))
                                .as("%s gave %s", query, answer)
                                .anyMatch(
                                        sample -> Double.isFinite(sample.path(1).asDouble(Double.NaN)));
                    }
                });
    }

    private static Set<String> found(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(each -> each.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String get(String url) throws IOException, InterruptedException {
        return HTTP.send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
