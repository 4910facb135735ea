package dev.berth.cli.input;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.MachineParams;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestFileTest {
    private static final String ONE = "{\"op\": \"add-machines\", \"machines\": [{\"count\": 2}]}";
    private static final String TWO = "{\"op\": \"destroy-model\", \"model\": \"old\", \"id\": \"mine\"}";
    private static final FileDefaults.Flags NO_FLAGS = new FileDefaults.Flags("prod", null, null, null, null, false);

    @TempDir
    Path folder;

    @Test
    void everySpellingGivesTheSameRequestsWithTheSameIds() throws IOException {
        List<Request> expected = read("a.jsonl", ONE + "\n" + TWO);
        assertThat(expected)
                .extracting(Request::model, request -> request.op().name())
                .containsExactly(tuple("prod", "add-machines"), tuple("old", "destroy-model"));
        assertThat(expected.get(1).id()).isEqualTo("mine");

        assertThat(read("a.jsonl", "\uFEFF# tonight\r\n" + ONE + "\r\n\r\n// and then\r\n" + TWO + "\r\n"))
                .isEqualTo(expected);
        assertThat(read("a.json", "[\n" + ONE + ",\n" + TWO + ",\n]")).isEqualTo(expected);
        assertThat(read("piped", ONE + "\n" + TWO)).isEqualTo(expected);
        assertThat(read("piped", "- {machines: [count: 2], op: add-machines}\n- " + TWO))
                .isEqualTo(expected);
        assertThat(read(
                        "a.yaml",
                        "\uFEFF---\r\nop: add-machines\r\nmachines:\r\n- count: 2\r\n---\r\n" + TWO + "\r\n---\r\n"))
                .isEqualTo(expected);
    }

    @Test
    void equalRequestsGetTheirOwnIdsAndKeepThemWhenOthersAreAdded() throws IOException {
        List<Request> before = read("a.jsonl", ONE + ONE);
        assertThat(before).extracting(Request::id).doesNotHaveDuplicates();
        assertThat(read("a.jsonl", ONE.replace('2', '3') + ONE + TWO + ONE)).containsAll(before);
    }

    @Test
    void flagsFillOnlyWhatARequestLeavesOut() {
        FileDefaults.Flags flags = new FileDefaults.Flags("prod", "job", "ci", null, Duration.ofHours(1), true);
        List<Request> requests = RequestFile.read(
                new InputFile("a.jsonl", ONE + TWO + ONE.replace("]}", "], \"ttl\": \"5m\"}")),
                new FileDefaults(flags));

        assertThat(requests).extracting(Request::id).containsExactly("job", "mine", "job-2");
        assertThat(requests)
                .allMatch(request -> request.dryRun() && request.manager().equals("ci"));
        assertThat(((Op.AddMachines) requests.get(0).op()).ttl()).hasHours(1);
        assertThat(((Op.AddMachines) requests.get(2).op()).ttl()).hasMinutes(5);
    }

    @Test
    void yamlValuesKeepTheirText() throws IOException {
        Request request = read("a.yaml", """
                op: add-machines
                machines:
                  - &web {parent: 0, labels: {version: 1.10, country: no, build: 007, at: 12:30, debug: true}}
                  - {<<: *web, count: 3}
                """).get(0);
        MachineParams merged = ((Op.AddMachines) request.op()).machines().get(1);
        assertThat(merged.labels())
                .isEqualTo(Map.of("version", "1.10", "country", "no", "build", "007", "at", "12:30", "debug", "true"));
        assertThat(merged.parent()).isEqualTo("0");
        assertThat(merged.count()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.yaml  | op: add-machines;machines:;- count: 1;- cuont: 2   | 4 | unknown field "machines[1].cuont"
            a.yaml  | - op: destroy-model;- op: add-machine              | 2 | unknown op "add-machine"
            a.yaml  | op: add-machines;machines:;- count: 0              | 3 | count must be at least 1
            a.yaml  | op: add-machines;machines: [{count: 100001}]       | 2 | a request is limited to 100000 items
            a.yaml  | op: destroy-model;op: unblock                      | 2 | the key "op" is given twice
            a.yaml  | ;just words                                        | 2 | a request is a map of fields
            a.jsonl | {"op": "unblock"};;{"op": "unblock", "lvel": "all"} | 3 | unknown field "lvel"
            a.jsonl | {"op": "unblock"};{"op": unblock}                  | 2 | invalid JSON
            a.json  | [{"op": "unblock"},;{"op": "unblock"}              | 2 | invalid JSON: Unexpected end-of-input
            """)
    void aFaultRefusesTheFileWithItsLine(String name, String lines, int line, String message) {
        assertThatThrownBy(() -> read(name, lines.replace(';', '\n')))
                .isInstanceOfSatisfying(Refusal.class, refusal -> {
                    assertThat(refusal.fault().message()).startsWith(message);
                    assertThat(refusal.fault().at().line()).isEqualTo(line);
                });
    }

    @Test
    void whatIsEmptyTooLargeTooDeepOrNotUtf8IsRefusedByName() throws IOException {
        assertThatThrownBy(() -> read("a.yaml", "# nothing\n")).hasMessageEndingWith("holds no requests");
        assertThatThrownBy(() -> read("a.json", "{\"a\":".repeat(40))).hasMessageContaining("32 levels");
        String large = "{\"op\": \"add-machines\", \"machines\": [{\"userData\": \"" + "x".repeat(Limits.REQUEST_BYTES)
                + "\"}]}";
        assertThatThrownBy(() -> read("a.json", large)).hasMessageContaining("900 KiB");
        Path wide = Files.writeString(folder.resolve("wide.json"), ONE, UTF_16);
        assertThatThrownBy(() -> InputFile.read(wide)).hasMessageContaining("save it as UTF-8");
    }

    private List<Request> read(String name, String text) throws IOException {
        return RequestFile.read(
                InputFile.read(Files.writeString(folder.resolve(name), text)), new FileDefaults(NO_FLAGS));
    }
}
