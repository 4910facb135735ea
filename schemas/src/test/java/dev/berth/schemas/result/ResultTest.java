package dev.berth.schemas.result;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.RecordExamples;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.text.Spelling;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ResultTest {
    static Stream<Result> results() {
        return Arrays.stream(Result.class.getPermittedSubclasses())
                .flatMap(type -> Stream.of(RecordExamples.full(type), RecordExamples.bare(type)))
                .map(Result.class::cast);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("results")
    void aResultCarriesItsKindAndFormatAndReadsBack(Result result) {
        byte[] json = Json.write(result);
        JsonNode tree = Json.read(json, JsonNode.class);

        assertThat(tree.path("kind").asText())
                .isEqualTo(Spelling.kebab(result.key().kind()));
        assertThat(tree.path("format").asInt()).isEqualTo(Result.FORMAT);
        assertThat(Json.read(json, Result.class)).isEqualTo(result);
        assertThat(ResultKey.parse(result.key().toString())).isEqualTo(result.key());
    }

    @Test
    void aFieldFromALaterReleaseIsPassedOver() {
        Object result = RecordExamples.full(Result.MachineChanged.class);
        ObjectNode tree = Json.MAPPER.valueToTree(result);

        assertThat(Json.read(Json.write(tree.put("later", 1)), Result.class)).isEqualTo(result);
    }

    @Test
    void aKeyKeepsAnyModelNameApartFromTheRest() {
        ResultKey key = ResultKey.items("a/b%2F", 7, 2);

        assertThat(key).hasToString("items/a%2Fb%252F/7/2");
        assertThat(ResultKey.parse(key.toString())).isEqualTo(key);
    }

    @Test
    void aSummaryReadsBack() {
        Object summary = RecordExamples.full(Summary.class);

        assertThat(Json.read(Json.write(summary), Summary.class)).isEqualTo(summary);
    }

    @Test
    void aLongMessageIsCutBetweenCharacters() {
        String message = Fault.of(ErrorCode.INTERNAL, "🚢".repeat(600)).message();

        assertThat(message).hasSizeLessThanOrEqualTo(1000).endsWith("🚢…");
    }
}
