package dev.berth.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.gateway.GatewaySettings;
import dev.berth.gateway.TokenSettings;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.Topics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OpenApiTest {
    @Test
    void everyReferenceResolvesWithinTheDocument() {
        JsonNode document = Json.read(OpenApi.document(), JsonNode.class);

        assertThat(document.findValuesAsText("$ref"))
                .contains("#/components/schemas/Submission", "#/components/schemas/Summary")
                .allMatch(reference -> reference.startsWith("#/")
                        && document.at(reference.substring(1)).isObject());
    }

    @Test
    void everyRouteIsDescribedWithExactlyItsParameters() {
        JsonNode document = Json.read(OpenApi.document(), JsonNode.class);
        GatewaySettings settings = new GatewaySettings(
                Map.of(),
                new Topics("berth"),
                Path.of("unused"),
                "127.0.0.1",
                0,
                Map.of("admin", TokenSettings.admin("admin")),
                false,
                Map.of(),
                List.of(),
                null);
        Api api =
                new Api(settings, null, null, null, null, null, new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));

        assertThat(api.routes()).isNotEmpty().allSatisfy(route -> {
            JsonNode operation = document.path("paths")
                    .path(route.path().replaceAll(":(\\w+)", "{$1}"))
                    .path(route.method().name().toLowerCase(Locale.ROOT));
            assertThat(operation.has("responses")).as("is described").isTrue();
            assertThat(operation
                            .path("parameters")
                            .valueStream()
                            .map(each -> each.has("$ref")
                                    ? document.at(each.get("$ref").asText().substring(1))
                                    : each)
                            .filter(each -> each.get("in").asText().equals("query"))
                            .map(each -> each.get("name").asText()))
                    .containsExactlyInAnyOrderElementsOf(route.parameters());
        });
    }
}
