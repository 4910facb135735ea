package dev.berth.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.RequestExamples;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.result.Unreadable;
import dev.berth.schemas.summary.Problem;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each record and enum in a public message has a definition of the same name in the JSON Schemas, and they agree. */
class JsonSchemasTest {
    private static final Map<Class<?>, String> ANSWERS = Map.of(
            Summary.class, "summary", Problem.class, "problem", Result.class, "result", Unreadable.class, "unreadable");
    private static final SchemaRegistry REGISTRY =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private static final Map<String, JsonNode> DEFINITIONS = Stream.concat(
                    ANSWERS.values().stream(), Stream.of("request", "values"))
            .flatMap(name -> load(name).get("$defs").propertyStream())
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

    static Stream<Class<?>> types() {
        return Stream.concat(answerTypes(), reachableFrom(Request.class)).distinct();
    }

    static Stream<Class<?>> answerRecords() {
        return answerTypes().filter(Class::isRecord);
    }

    @Test
    void theSchemasDefineExactlyTheTypesThatMessagesUse() {
        assertThat(DEFINITIONS.keySet().stream()
                        .filter(name -> !DEFINITIONS.get(name).has("pattern")))
                .containsExactlyInAnyOrderElementsOf(
                        types().map(Class::getSimpleName).toList());
    }

    @ParameterizedTest
    @MethodSource("types")
    void aDefinitionHasExactlyTheFieldsOrConstantsOfItsType(Class<?> type) {
        JsonNode definition = DEFINITIONS.get(type.getSimpleName());
        if (type.isEnum()) {
            assertThat(texts(definition.path("enum")))
                    .as("the enum of %s in the JSON Schemas", type.getSimpleName())
                    .containsExactlyInAnyOrderElementsOf(texts(Json.MAPPER.valueToTree(type.getEnumConstants())));
            return;
        }
        List<String> fields = new ArrayList<>();
        Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).forEach(fields::add);
        fields.addAll(Op.class.isAssignableFrom(type) ? List.of("op") : List.of());
        fields.addAll(Result.class.isAssignableFrom(type) ? List.of("kind", "format") : List.of());

        assertThat(definition.path("properties").fieldNames())
                .toIterable()
                .as("the properties of %s in the JSON Schemas", type.getSimpleName())
                .containsExactlyInAnyOrderElementsOf(fields);
    }

    @ParameterizedTest
    @MethodSource("answerRecords")
    void anAnswersRequiredFieldsAreThoseThatAreAlwaysWritten(Class<?> type) {
        assertThat(Json.MAPPER.valueToTree(RecordExamples.bare(type)).fieldNames())
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(
                        texts(DEFINITIONS.get(type.getSimpleName()).path("required")));
    }

    @Test
    void everyAnswerIsValidWithAllOrFewestFields() {
        ANSWERS.forEach((message, schema) -> variants(message)
                .flatMap(type -> Stream.of(RecordExamples.full(type), RecordExamples.bare(type)))
                .map(example -> new String(Json.write(example), UTF_8))
                .forEach(json -> assertThat(violations(schema, json)).as(json).isEmpty()));
    }

    @ParameterizedTest
    @MethodSource("dev.berth.schemas.request.RequestExamples#all")
    void aRequestThatTheReaderAcceptsIsValidAndNeedsWhatTheSchemaRequires(String json) {
        assertThat(violations("request", json)).isEmpty();

        ObjectNode request = Requests.tree(json.getBytes(UTF_8));
        request.fieldNames().forEachRemaining(field -> {
            ObjectNode without = request.deepCopy().without(field);
            if (!violations("request", without.toString()).isEmpty()) {
                assertThat(Refusals.faultOf(() -> Requests.read(without)).field())
                        .isEqualTo(field);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"op\":\"add-machine\"",
                "\"op\":\"cancel\"",
                "\"op\":\"destroy-model\",\"force\":true",
                "\"op\":\"destroy-model\",\"timeout\":\"soon\"",
                "\"op\":\"add-machines\",\"machines\":[{\"cont\":2}]",
                "\"op\":\"add-machines\",\"machines\":[{\"count\":0}]"
            })
    void theSchemaAndTheReaderBothRefuseAFaultyRequest(String fields) {
        String json = RequestExamples.with(fields);

        assertThat(violations("request", json)).isNotEmpty();
        assertThat(Refusals.accepted(() -> Requests.read(json.getBytes(UTF_8)))).isEmpty();
    }

    private static Stream<Class<?>> answerTypes() {
        return ANSWERS.keySet().stream().flatMap(JsonSchemasTest::reachableFrom).distinct();
    }

    private static Stream<Class<?>> reachableFrom(Type type) {
        if (type instanceof ParameterizedType generic) {
            return Arrays.stream(generic.getActualTypeArguments()).flatMap(JsonSchemasTest::reachableFrom);
        }
        return variants((Class<?>) type)
                .filter(each -> (each.isEnum() || each.isRecord()) && !RecordExamples.isScalar(each))
                .flatMap(each -> Stream.concat(
                        Stream.of(each),
                        Stream.ofNullable(each.getRecordComponents())
                                .flatMap(Arrays::stream)
                                .flatMap(field -> reachableFrom(field.getGenericType()))));
    }

    private static Stream<Class<?>> variants(Class<?> type) {
        return type.isInterface() && type.isSealed() ? Arrays.stream(type.getPermittedSubclasses()) : Stream.of(type);
    }

    private static List<?> violations(String schema, String json) {
        return REGISTRY.getSchema(SchemaLocation.of("classpath:dev/berth/schemas/" + schema + ".json"))
                .validate(json, InputFormat.JSON);
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    private static JsonNode load(String name) {
        try (InputStream schema = JsonSchemasTest.class.getResourceAsStream(name + ".json")) {
            return Json.MAPPER.readTree(schema);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
