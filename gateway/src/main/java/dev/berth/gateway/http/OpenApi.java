package dev.berth.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;

/** The API's description as one document, with the JSON Schemas that it refers to folded in. */
final class OpenApi {
    private static final List<String> SCHEMAS = List.of("values", "summary", "problem", "result", "request");
    private static final Supplier<byte[]> DOCUMENT = Suppliers.memoize(OpenApi::assemble);

    private OpenApi() {}

    static byte[] document() {
        return DOCUMENT.get();
    }

    private static byte[] assemble() {
        ObjectNode document = load("openapi");
        ObjectNode schemas = document.withObject("/components/schemas");
        SCHEMAS.forEach(name -> schemas.setAll(load(name).withObject("/$defs")));
        schemas.set("Submission", load("request").remove(List.of("$schema", "$defs")));
        // Over HTTP the gateway supplies an id that is left out.
        schemas.withArray("/Request/required").removeIf(field -> field.asText().equals("id"));
        return Json.write(document);
    }

    private static ObjectNode load(String name) {
        try {
            String text = Resources.toString(Resources.getResource("dev/berth/schemas/" + name + ".json"), UTF_8)
                    .replaceAll("\"(\\w+\\.json)?#/\\$defs/", "\"#/components/schemas/")
                    .replace("\"request.json\"", "\"#/components/schemas/Submission\"");
            return Json.MAPPER.readValue(text, ObjectNode.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
