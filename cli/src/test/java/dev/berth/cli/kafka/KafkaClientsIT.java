package dev.berth.cli.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.berth.cli.kafka.Kcat.Message;
import dev.berth.cli.testing.Launcher;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.result.Unreadable;
import dev.berth.schemas.summary.ErrorGroup;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.Topics;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** kcat against a gateway and a worker that reach a Kafka of several partitions over TLS and SASL, under its ACLs. */
class KafkaClientsIT {
    private static final Topics TOPICS = Topics.DEFAULT;
    private static final String TRACE = "00-5b8aa5a2d2c872e8321cf37308d69df2-051581bf3cb55c13-01";
    private static final Launcher LAUNCHER = new Launcher();
    private static final Queue<String> DELIVERIES = new ConcurrentLinkedQueue<>();
    private static HttpServer receiver;
    private static SecuredKafka kafka;
    private static Kcat sender;
    private static Kcat reader;

    @BeforeAll
    static void startFleet() throws Exception {
        BackEnds.program("kcat");
        kafka = new SecuredKafka(LAUNCHER.home());
        sender = new Kcat(LAUNCHER, kafka.kcatClient("sender"));
        reader = new Kcat(LAUNCHER, kafka.kcatClient("reader"));
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", call -> {
            DELIVERIES.add(new String(call.getRequestBody().readAllBytes(), UTF_8));
            call.sendResponseHeaders(204, -1);
        });
        receiver.start();
        int gatewayPort = Launcher.freePort();
        int workerPort = Launcher.freePort();
        LAUNCHER.set("BERTH_TOKEN", UUID.randomUUID());
        LAUNCHER.set("BERTH_URL", "http://127.0.0.1:" + gatewayPort);
        Launcher.Running worker = start("worker", workerPort);
        start("gateway", gatewayPort).ready(gatewayPort);
        worker.ready(workerPort);
    }

    @AfterAll
    static void stopFleet() {
        LAUNCHER.close();
        if (receiver != null) {
            receiver.stop(0);
        }
        if (kafka != null) {
            kafka.close();
        }
    }

    @Test
    void aHundredRequestsSentUnkeyedAndKeyedWithGarbageBetweenMakeAHundredMachines() throws IOException {
        List<String> models = IntStream.range(0, 10)
                .mapToObj(number -> addModel("hundred-" + number))
                .toList();
        List<String> unkeyed = new ArrayList<>();
        List<String> keyed = new ArrayList<>();
        for (int number = 0; number < 100; number++) {
            String model = models.get(number % 10);
            List<String> lines = List.of(oneMachine(model, "r" + number), "{hundred-garbage " + number);
            unkeyed.addAll(lines);
            lines.forEach(line -> keyed.add(model + "\t" + line));
        }

        sender.sendLines(unkeyed, "-X", "sticky.partitioning.linger.ms=0");
        List<Message> first = answers("hundred-\\d/r\\d+", 100);
        sender.sendLines(keyed, "-K", "\t");
        List<Message> all = answers("hundred-\\d/r\\d+", 200);

        assertThat(first).extracting(Message::key).doesNotHaveDuplicates().hasSize(100);
        assertThat(all).hasSize(200).allSatisfy(answer -> {
            Summary summary = answer.as(Summary.class);
            assertThat(summary.state()).isEqualTo(RequestState.SUCCEEDED);
            assertThat(answer.key()).isEqualTo(summary.model() + "/" + summary.id());
        });
        assertThat(all)
                .filteredOn(answer -> answer.as(Summary.class).replayed())
                .hasSize(100);
        assertThat(all.stream()
                        .map(answer -> answer.as(Summary.class).items().get(0).instanceId())
                        .distinct())
                .hasSize(100);
        assertThat(models).allSatisfy(model -> assertThat(machines(model)).hasSize(10));
        assertThat(reader.awaitRecords(
                        TOPICS.unreadable(), note -> note.payload().contains("hundred-garbage"), 200))
                .hasSize(200);
    }

    @Test
    void keyedRequestsKeepTheirOrderWhateverThePartitioner() throws IOException {
        List<String> lines = new ArrayList<>();
        for (int number = 0; number < 5; number++) {
            String model = "ordered-" + number;
            lines.add(model + "\t" + request(model, "model", "'op':'add-model'"));
            lines.add(model + "\t" + oneMachine(model, "host"));
            lines.add(model + "\t" + request(model, "guest", "'op':'add-machines','machines':[{'placement':'lxd:0'}]"));
        }

        sender.sendLines(lines, "-K", "\t");

        assertThat(answers("ordered-\\d/guest", 5))
                .extracting(answer -> answer.as(Summary.class).items().get(0).machine())
                .containsOnly(new MachineId("0/lxd/0"));
    }

    @Test
    void garbageNullAndHugeRecordsAreSetAsideAndTheNextIsServed() throws IOException {
        String model = addModel("after-garbage");
        int before = reader.read(TOPICS.unreadable()).size();

        sender.sendBytes(TOPICS.requests(), new byte[] {(byte) 0xff, 0, (byte) 0xc3, 7}, "-p", "1")
                .exits(0);
        sender.sendLines(List.of("key\t"), "-p", "1", "-K", "\t", "-Z");
        sender.send("x".repeat(20_000_000), "-p", "1", "-z", "gzip", "-X", "message.max.bytes=30000000");
        sender.send("[".repeat(100_000), "-p", "1");
        sender.send(json("{'model':'after-garbage','userData':'hunter2'}"), "-p", "1");
        sender.send(oneMachine(model, "next"), "-p", "1");

        assertThat(summary(model, "next").state()).isEqualTo(RequestState.SUCCEEDED);
        List<Unreadable> notes = reader.read(TOPICS.unreadable()).stream()
                .skip(before)
                .map(note -> note.as(Unreadable.class))
                .toList();
        assertThat(notes)
                .extracting(Unreadable::reason)
                .zipSatisfy(
                        List.of("invalid JSON", "no value", "900 KiB", "32 levels", "needs \"id\""),
                        (reason, expected) -> assertThat(reason).contains(expected));
        assertThat(notes)
                .extracting(Unreadable::topic, Unreadable::partition)
                .containsOnly(tuple(TOPICS.requests(), 1));
        assertThat(notes).extracting(Unreadable::offset).isSorted().doesNotHaveDuplicates();
        assertThat(notes.toString()).doesNotContain("hunter2").hasSizeLessThan(3000);
    }

    @Test
    void aFaultyRecordThatNamesARequestIsRejectedUnderItsKeyFromAnyPartition() throws IOException {
        String model = addModel("faulty");
        String huge = "'op':'add-machines','machines':[{'userData':'" + "x".repeat(3_000_000) + "'}]";

        for (String partition : List.of("0", "1")) {
            sender.sendLines(
                    List.of(
                            oneMachine("nowhere", "lost-" + partition),
                            request(model, "typo-" + partition, "'op':'add-machines','machines':[{'cuont':2}]"),
                            request(model, "huge-" + partition, huge)),
                    "-p",
                    partition,
                    "-z",
                    "gzip",
                    "-X",
                    "message.max.bytes=30000000");

            assertThat(rejection("nowhere", "lost-" + partition).code()).isEqualTo(ErrorCode.MODEL_NOT_FOUND);
            assertThat(rejection(model, "typo-" + partition).field()).isEqualTo("machines[0].cuont");
            assertThat(rejection(model, "huge-" + partition).code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
        }
        assertThat(machines(model)).isEmpty();
    }

    @Test
    void aReusedIdIsAnsweredWithAProblem() throws IOException {
        String model = addModel("reused");
        sender.send(oneMachine(model, "job"));
        assertThat(summary(model, "job").manager()).isEqualTo("kafka");

        sender.send(request(model, "job", "'op':'destroy-model'"));

        JsonNode problem = answers("reused/job", 2).get(1).as(JsonNode.class);
        assertThat(problem.path("code").asText()).isEqualTo("id-reused");
        assertThat(problem.has("state")).isFalse();
        assertThat(machines(model)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"bare", "binary", "structured", "base64"})
    void aRequestIsReadBareOrAsACloudEventAndItsTraceReachesTheSummary(String form) throws IOException {
        String model = addModel("form-" + form);
        String event = json("{'specversion':'1.0','id':'e1','source':'/shop','type':'order','traceparent':'" + TRACE
                + "','tracestate':'shop=1',");

        // One of the two partitions is not the model's, so one record is passed on.
        for (String partition : List.of("0", "1")) {
            String request = oneMachine(model, "p" + partition);
            String value =
                    switch (form) {
                        case "structured" -> event + "\"data\":" + request + "}";
                        case "base64" ->
                            event + "\"data_base64\":\"" + Base64.getEncoder().encodeToString(request.getBytes(UTF_8))
                                    + "\"}";
                        default -> request;
                    };
            Stream<String> headers =
                    switch (form) {
                        case "bare" -> Stream.of("traceparent=" + TRACE, "tracestate=shop=1");
                        case "binary" ->
                            Stream.of(
                                    "content-type=application/json",
                                    "ce_specversion=1.0",
                                    "ce_id=e1",
                                    "ce_source=/shop",
                                    "ce_type=order",
                                    "ce_traceparent=" + TRACE,
                                    "ce_tracestate=shop=1");
                        default -> Stream.of("content-type=application/cloudevents+json");
                    };
            sender.send(
                    value,
                    Stream.concat(Stream.of("-p" + partition), headers.map(header -> "-H" + header))
                            .toArray(String[]::new));
        }

        assertThat(answers(model + "/p\\d", 2)).allSatisfy(answer -> {
            assertThat(answer.as(Summary.class).state()).isEqualTo(RequestState.SUCCEEDED);
            assertThat(answer.headers())
                    .containsSequence("traceparent", TRACE)
                    .containsSequence("tracestate", "shop=1");
        });
        assertThat(machines(model)).hasSize(2);
    }

    @Test
    void theChangeFeedFollowsAMachineToItsRemovalAndHoldsNoUserData() throws IOException {
        String model = addModel("feed");
        sender.send(
                request(model, "add", "'op':'add-machines','machines':[{'userData':'hunter2'}]"),
                "-Hberth-sender=shop");
        assertThat(summary(model, "add").sender()).isEqualTo("shop");
        sender.send(request(model, "remove", "'op':'remove-machines','machines':['0']"));
        assertThat(summary(model, "remove").state()).isEqualTo(RequestState.SUCCEEDED);

        List<Message> feed = reader.read(TOPICS.results()).stream()
                .filter(change -> change.key().contains("/feed/"))
                .toList();

        assertThat(feed).extracting(Message::partition).containsOnly(feed.get(0).partition());
        assertThat(feed.toString()).doesNotContain("hunter2");
        assertThat(feed.stream().map(KafkaClientsIT::describe))
                .containsSubsequence(
                        "model/feed/",
                        "machine/feed/0 running",
                        "add succeeded",
                        "machine/feed/0 gone",
                        "remove succeeded");
    }

    @Test
    void aSenderCannotWriteToTheInternalTopics() throws IOException {
        assertThat(sender.sendBytes(TOPICS.outcomes(), new byte[] {1}).exits(1).err())
                .containsIgnoringCase("authorization failed");
    }

    @Test
    void theGatewaysRightsCoverItsWebhooks() {
        // A new webhook begins with the summaries that follow its start, so one request may be too early.
        AtomicInteger tries = new AtomicInteger();
        await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
            sender.send(oneMachine("hooked", "try-" + tries.incrementAndGet()));
            return !DELIVERIES.isEmpty();
        });

        assertThat(DELIVERIES.peek()).contains("hooked", "model-not-found");
    }

    private static String describe(Message change) {
        Result result = change.payload() == null ? null : change.as(Result.class);
        if (result instanceof Result.RequestChanged request) {
            return request.id() + " " + request.state();
        }
        return change.key()
                + (result instanceof Result.MachineChanged changed
                        ? " " + changed.machine().state()
                        : result == null ? " gone" : "");
    }

    private static Launcher.Running start(String role, int port) throws IOException {
        Map<String, Object> config = Map.of(
                "kafka",
                kafka.javaClient(role),
                "topics",
                Map.of("partitions", 3),
                "providers",
                Map.of("sim", Map.of("type", "sim")),
                "webhooks",
                List.of(Map.of(
                        "url",
                        "http://127.0.0.1:" + receiver.getAddress().getPort(),
                        "secret",
                        "whsec_dGVzdA==",
                        "models",
                        List.of("hooked"))));
        return LAUNCHER.start(
                role + " --port " + port + " --config",
                Files.write(LAUNCHER.home().resolve(role + ".yaml"), Json.write(config)));
    }

    private static String addModel(String name) {
        LAUNCHER.shell().berth("add-model " + name).exits(0);
        return name;
    }

    private static List<MachineView> machines(String model) {
        return LAUNCHER.shell().with("BERTH_MODEL", model).machines();
    }

    private static List<Message> answers(String keyPattern, int count) {
        return reader.awaitRecords(TOPICS.summaries(), answer -> answer.key().matches(keyPattern), count);
    }

    private static Summary summary(String model, String id) {
        return answers(model + "/" + id, 1).get(0).as(Summary.class);
    }

    private static ErrorGroup rejection(String model, String id) {
        Summary summary = summary(model, id);
        assertThat(summary.state()).isEqualTo(RequestState.REJECTED);
        return summary.errors().get(0);
    }

    private static String oneMachine(String model, String id) {
        return request(model, id, "'op':'add-machines','machines':[{}]");
    }

    private static String request(String model, String id, String fields) {
        return json("{'id':'" + id + "','model':'" + model + "'," + fields + "}");
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
