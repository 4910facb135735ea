package dev.berth.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.berth.schemas.text.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The OpenAPI document that gateways serve, as a check on their answers. */
final class ApiDescription {
    private static ApiDescription served;

    private final JsonNode document;
    private final Map<JsonNode, Schema> schemas = new HashMap<>();

    private ApiDescription(JsonNode document) {
        this.document = document;
    }

    static synchronized ApiDescription of(TestGateway gateway) {
        if (served == null) {
            String json = gateway.stream("/openapi.json").collect(Collectors.joining());
            served = new ApiDescription(Json.read(json.getBytes(UTF_8), JsonNode.class));
        }
        return served;
    }

    List<String> paths() {
        return ImmutableList.copyOf(document.get("paths").fieldNames());
    }

    Optional<String> pathOf(String called) {
        return paths().stream()
                .filter(path -> called.matches(path.replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst();
    }

    synchronized void check(TestGateway.Answer answer) {
        var request = answer.response().request();
        JsonNode operation = document.get("paths")
                .path(pathOf(request.uri().getRawPath()).orElse(""))
                .path(request.method().toLowerCase(Locale.ROOT));
        if (operation.isMissingNode()) {
            assertThat(answer.status()).as("an undescribed route's status").isIn(401, 404, 405);
            return;
        }
        JsonNode response = operation.at("/responses/" + answer.status());
        if (response.has("$ref")) {
            response = document.at(response.get("$ref").asText().substring(1));
        }
        String type = answer.header("content-type").replaceFirst(";.*", "");
        JsonNode schema = response.path("content").path(type).path("schema");
        assertThat(schema.isObject())
                .as(
                        "%s of %s from %s is described: %s",
                        answer.status(), type, request, answer.response().body())
                .isTrue();
        if (type.matches("application/(problem\\+)?json")) {
            assertThat(schemas.computeIfAbsent(schema, this::compile)
                            .validate(answer.response().body(), InputFormat.JSON))
                    .isEmpty();
        }
    }

    private Schema compile(JsonNode schema) {
        ObjectNode whole = schema.<ObjectNode>deepCopy().set("$defs", document.at("/components/schemas"));
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(whole.toString().replace("#/components/schemas/", "#/$defs/"), InputFormat.JSON);
    }
}
