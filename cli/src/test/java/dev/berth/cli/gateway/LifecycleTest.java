package dev.berth.cli.gateway;

import static dev.berth.gateway.Results.machine;
import static dev.berth.gateway.Results.model;
import static dev.berth.gateway.Results.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.berth.cli.testing.TestKafka;
import dev.berth.gateway.GatewaySettings;
import dev.berth.gateway.TlsSettings;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifecycleTest {
    @TempDir
    Path folder;

    @Test
    void aRestartedGatewayIsReadyOnlyWithWhatItMissedAndPublishesOnlyThat() {
        try (ScriptedDecider decider = new ScriptedDecider();
                Tap summaries = new Tap(decider.topics().summaries())) {
            decider.commit(model("prod"), machine("prod", "0"), run("prod", "before", 1, "succeeded", 0));
            long before;
            try (TestGateway gateway = start(decider)) {
                before = summaries.take("before").offset();
                await().until(() -> gateway.get("/metrics").response().body().contains("berth_requests_total"));
            }
            decider.commit(machine("prod", "1"), run("prod", "after", 2, "succeeded", 0));

            try (TestGateway gateway = start(decider)) {
                assertThat(gateway.get("/metrics").response().body())
                        .contains("berth_view_records_total 2.0", "berth_machines{state=\"running\"} 2.0");
                assertThat(summaries.take("after").offset()).isEqualTo(before + 1);
            }
        }
    }

    @Test
    void aViewFromAnotherTopicIsRebuilt() {
        for (String name : List.of("first", "second")) {
            try (ScriptedDecider decider = new ScriptedDecider()) {
                // Both partitions get further than the first topic's did, so only the topic's id tells them apart.
                Stream.of("a", "b", "c", "d")
                        .forEach(other -> decider.commit(Collections.nCopies(name.length(), machine(other, "0"))
                                .toArray(Result[]::new)));
                decider.commit(model(name), machine("prod", "0"));
                try (TestGateway gateway = start(decider)) {
                    assertThat(gateway.get("/v1/models").json().findValuesAsText("name"))
                            .containsExactly(name);
                }
            }
        }
    }

    @Test
    void stoppingAnswersThoseWhoWaitWithTheSummarySoFar() {
        try (ScriptedDecider decider = new ScriptedDecider()) {
            TestGateway gateway = start(decider);
            gateway.get("/healthz");
            var call = gateway.call("admin", "/v1/requests?wait=60s", HttpApiTest.request("open"));
            decider.commit(run("prod", "open", 1, "running", 2, "nonce", decider.nonceOf("open")));
            await().until(() -> gateway.get("/v1/models/prod/requests/open")
                    .json()
                    .path("state")
                    .asText()
                    .equals("running"));

            gateway.close();

            assertThat(call.join().status()).isEqualTo(202);
            assertThat(call.join().as(Summary.class).state()).isEqualTo(RequestState.RUNNING);
        }
    }

    @Test
    void withACertificateItServesHttps() throws Exception {
        TlsSettings tls = new TlsSettings(folder.resolve("cert.pem"), folder.resolve("key.pem"));
        GatewaySettings settings = TestGateway.settings(TestKafka.properties(), TestKafka.newTopics(1), folder, tls);
        assertThatThrownBy(() -> new TestGateway(settings))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("tls.cert");
        Files.writeString(tls.cert(), "not a certificate");
        Files.writeString(tls.key(), "not a key");
        assertThatThrownBy(() -> new TestGateway(settings))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cert.pem");
        output(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-subj",
                "/CN=berth",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-out",
                "cert.pem",
                "-keyout",
                "key.pem");

        try (TestGateway gateway = new TestGateway(settings)) {
            assertThat(output(
                            "curl",
                            "-sS",
                            "--noproxy",
                            "*",
                            "--cacert",
                            "cert.pem",
                            "https://127.0.0.1:" + gateway.port() + "/readyz"))
                    .isEqualTo("ready\n");
        }
    }

    private String output(String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    private TestGateway start(ScriptedDecider decider) {
        return new TestGateway(TestGateway.settings(TestKafka.properties(), decider.topics(), folder, null));
    }
}
