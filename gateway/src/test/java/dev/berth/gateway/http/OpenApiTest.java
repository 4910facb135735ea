package dev.berth.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.text.Json;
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
}
