package dev.berth.schemas.request;

import static dev.berth.schemas.Refusals.accepted;
import static dev.berth.schemas.Refusals.faultOf;
import static dev.berth.schemas.request.RequestExamples.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RequestsTest {
    @ParameterizedTest
    @MethodSource("dev.berth.schemas.request.RequestExamples#all")
    void aCanonicalRequestIsWrittenAsItWasRead(String json) {
        assertThat(new String(Requests.write(read(json)), UTF_8)).isEqualTo(json);
    }

    @Test
    void theExamplesCoverEveryOp() {
        assertThat(RequestExamples.all().stream()
                        .<Class<?>>map(json -> read(json).op().getClass()))
                .as("the ops in RequestExamples")
                .contains(Op.class.getPermittedSubclasses());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "op":"add-machine"                                 | op                     | add-machines
            "op":"add-machines","machine":[{}]                 | machine                | machines
            "op":"add-machines","machines":[{}],"dry_run":true | dry_run                | dryRun
            "op":"add-machines","machines":[{},{"constraint":""}] | machines[1].constraint | constraints
            "op":"add-units","aplication":"web"                | aplication             | application
            "op":"scale","application":"web","unit":3          | unit                   | units
            "op":"destroy-model","timout":"1m"                 | timout                 | timeout
            """)
    void aMisspeltWordIsNamedWithTheNearestRightOne(String fields, String field, String nearest) {
        Fault fault = faultOf(() -> read(with(fields)));

        assertThat(fault.code()).isEqualTo(ErrorCode.INVALID_REQUEST);
        assertThat(fault.field()).isEqualTo(field);
        assertThat(fault.hint()).isEqualTo("did you mean \"" + nearest + "\"?");
    }

    @Test
    void aFieldLikeNoOtherGetsTheWholeList() {
        assertThat(faultOf(() -> read(with("\"op\":\"cancel\",\"request\":\"r0\",\"flavour\":null")))
                        .hint())
                .contains("dryRun", "request");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "dryRun":true                                          | op                  | is required
            "op":null                                              | op                  | is required
            "op":["cancel"]                                        | op                  | op
            "op":"destroy-model","dryRun":"yes"                    | dryRun              | must be true or false
            "op":"destroy-model","dryRun":1                        | dryRun              | must be true or false
            "op":"destroy-model","dryRun":""                       | dryRun              | must be true or false
            "op":"destroy-model","timeout":30                      | timeout             | invalid duration
            "op":"destroy-model","timeout":"0s"                    | timeout             | above 0
            "op":"destroy-model","manager":{}                      | manager             | must be a string
            "op":"add-machines"                                    | machines            | at least one
            "op":"add-machines","machines":null                    | machines            | at least one
            "op":"add-machines","machines":{}                      | machines            | must be a list
            "op":"add-machines","machines":[null]                  | machines[0]         | null
            "op":"add-machines","machines":["lxd"]                 | machines[0]         | must be an object
            "op":"add-machines","machines":[""]                    | machines[0]         | must be an object
            "op":"add-machines","machines":[{"count":"3"}]         | machines[0].count   | a whole number
            "op":"add-machines","machines":[{"count":""}]          | machines[0].count   | a whole number
            "op":"add-machines","machines":[{"count":1.5}]         | machines[0].count   | a whole number
            "op":"add-machines","machines":[{"count":0}]           | machines[0].count   | at least 1
            "op":"add-machines","machines":[{"count":4294967297}]  | machines[0].count   | out of range
            "op":"add-machines","machines":[{"series":22.10}]      | machines[0].series  | must be a string
            "op":"add-machines","machines":[{"disks":"1G"}]        | machines[0].disks   | must be a list
            "op":"add-machines","machines":[{"disks":[null]}]      | machines[0].disks[0] | null
            "op":"add-machines","machines":[{"labels":[]}]         | machines[0].labels  | must be an object
            "op":"add-machines","machines":[{"labels":{"a":null}}] | machines[0].labels.a | null
            "op":"add-machines","machines":[{"userData":"\\udc80"}] | machines           | not Unicode
            "op":"remove-machines"                                 | machines            | or a selector
            "op":"remove-machines","labels":{}                     | machines            | or a selector
            "op":"remove-machines","machines":[1],"request":"r0"   | machines            | or a selector
            "op":"renew","request":"r0"                            | ttl                 | is required
            "op":"add-units","application":"Web"                   | application         | invalid application name
            "op":"scale","application":"web","units":1,"delta":1   | units               | either units or delta
            "op":"scale","application":"web","delta":1,"min":3,"max":2 | max             | at least 3
            "op":"block"                                           | level               | is required
            "op":"block","level":"some"                            | level               | destroy-model, remove-object, all
            "op":"block","level":0                                 | level               | destroy-model, remove-object, all
            "op":"unblock","level":""                              | level               | destroy-model, remove-object, all
            "op":"cancel","request":null                           | request             | is required
            """)
    void aBadValueIsRefusedByItsField(String fields, String field, String reason) {
        Fault fault = faultOf(() -> read(with(fields)));

        assertThat(fault.code()).isEqualTo(ErrorCode.INVALID_REQUEST);
        assertThat(fault.field()).isEqualTo(field);
        assertThat(fault.message()).contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                    | must be a JSON object
            [{}]                                  | must be a JSON object
            null                                  | must be a JSON object
            {"id":                                | invalid JSON at line 1
            {} {}                                 | invalid JSON at line 1
            {"id":"a","id":"b"}                   | Duplicate field 'id'
            {"machines":[{"count":1,"count":9}]}  | Duplicate field 'count'
            {"model":"prod","op":"destroy-model"} | id is required
            {"id":"a","op":"destroy-model"}       | model is required
            {"id":"a/b","model":"m","op":"destroy-model"} | invalid request id
            """)
    void whatIsNotARequestIsRefused(String json, String reason) {
        assertThat(faultOf(() -> read(json)).message()).contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "op":"add-machines","machines":[{},{"count":%}]           | 99999  | 100000 | machines
            "op":"add-machines","machines":[{"count":%},{"count":%}]  | 50000  | 2147483647 | machines
            "op":"add-units","application":"web","count":%            | 100000 | 100001 | count
            "op":"destroy-model","timeout":"%"                        | 7d     | 7d1ms  | timeout
            "op":"renew","request":"r0","ttl":"%"                     | 365d   | 365d1ms | ttl
            "op":"scale","application":"web","delta":1,"cooldown":"%" | 365d   | 365d1ms | cooldown
            """)
    void aLimitHoldsOnBothSides(String fields, String most, String tooMuch, String field) {
        assertThat(Requests.write(read(with(fields.replace("%", most)))))
                .asString(UTF_8)
                .contains(most);
        assertThat(faultOf(() -> read(with(fields.replace("%", tooMuch)))).field())
                .isEqualTo(field);
    }

    @Test
    void aLabelsNameMustBeUnicodeToo() {
        ObjectNode tree = Requests.tree(with("\"op\":\"remove-machines\"").getBytes(UTF_8));
        tree.putObject("labels").put("\ud800", "");

        assertThat(faultOf(() -> Requests.read(tree)).message()).startsWith("labels holds text that is not Unicode");
    }

    @Test
    void aBlocksMessageIsLimited() {
        String longest = "m".repeat(Limits.BLOCK_MESSAGE_CHARACTERS);

        assertThat(new Op.Block(BlockLevel.ALL, longest).message()).isEqualTo(longest);
        assertThat(faultOf(() -> new Op.Block(BlockLevel.ALL, longest + "m")).field())
                .isEqualTo("message");
    }

    @Test
    void sizeIsLimitedTo900KiB() {
        String json = with("\"op\":\"destroy-model\"");
        String largest = json + " ".repeat(900 * 1024 - json.length());

        assertThat(read(largest)).isEqualTo(read(json));
        assertThat(faultOf(() -> read(largest + " ")).code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }

    @Test
    void nestingIsLimitedTo32Levels() {
        IntFunction<byte[]> nested = levels -> ("{\"a\":".repeat(levels) + "1" + "}".repeat(levels)).getBytes(UTF_8);

        assertThat(Requests.tree(nested.apply(32)).has("a")).isTrue();
        assertThat(faultOf(() -> Requests.tree(nested.apply(33))).code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }

    @Test
    void theFingerprintIgnoresKeyOrderSpacingDefaultsAndTheId() {
        String plain = with("""
                "op":"add-machines","ttl":"1h","machines":[{"labels":{"a":"1","b":"2"},"parent":"3"}]""");
        String respelt = """
                \uFEFF{ "machines": [ { "parent": 3, "disks": [], "base": null, "labels": { "b": "2", "a": "1" } } ],\r
                  "ttl": "60m", "atomic": false, "dryRun": true, "op": "add-machines", "model": "prod", "id": "r2" }
                """;

        assertThat(Requests.fingerprint(read(respelt))).isEqualTo(Requests.fingerprint(read(plain)));
    }

    @Test
    void theFingerprintTellsRequestsApart() {
        assertThat(RequestExamples.all().stream().map(json -> Requests.fingerprint(read(json))))
                .doesNotHaveDuplicates();
    }

    @Property(seed = "1", tries = 2000)
    void aDamagedRequestIsRefusedOrStillReadsBackAsWritten(@ForAll Random random) {
        List<String> examples = RequestExamples.all();
        byte[] json = examples.get(random.nextInt(examples.size())).getBytes(UTF_8);
        json[random.nextInt(json.length)] = (byte) random.nextInt(256);

        accepted(() -> Requests.read(json))
                .ifPresent(request ->
                        assertThat(Requests.read(Requests.write(request))).isEqualTo(request));
    }

    @ParameterizedTest
    @MethodSource("dev.berth.schemas.request.RequestExamples#all")
    void anyValueInAnyFieldIsAcceptedOrRefusedByName(String json) throws IOException {
        ObjectNode tree = Requests.tree(json.getBytes(UTF_8));
        JsonNode oddValues =
                Json.MAPPER.readTree("[null, true, -1, 1e400, 99999999999999999999, \"\", [], [[]], [null], {}]");
        for (ObjectNode object : List.of(tree, tree.at("/machines/0") instanceof ObjectNode machine ? machine : tree)) {
            for (Map.Entry<String, JsonNode> field : object.deepCopy().properties()) {
                for (JsonNode odd : oddValues) {
                    object.set(field.getKey(), odd);
                    try {
                        Request request = Requests.read(tree);
                        assertThat(Requests.read(Requests.write(request))).isEqualTo(request);
                    } catch (Refusal refusal) {
                        assertThat(refusal.fault().field()).as(tree.toString()).isNotEmpty();
                    }
                }
                object.set(field.getKey(), field.getValue());
            }
        }
    }

    private static Request read(String json) {
        return Requests.read(json.getBytes(UTF_8));
    }
}
