package dev.berth.gateway.gather;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.util.List;

/** Writes a summary small enough for one Kafka record. Over HTTP it is always whole. */
public final class SummaryRecords {
    static final int MAX_BYTES = 900 * 1024;

    private SummaryRecords() {}

    public static byte[] write(Summary summary) {
        byte[] json = Json.write(summary);
        if (json.length <= MAX_BYTES) {
            return json;
        }
        ObjectNode tree = Json.MAPPER.valueToTree(summary);
        tree.put("message", Fault.of(ErrorCode.INTERNAL, summary.message()).message());
        // The first page of items is bounded already, so errors and notices are what can grow.
        for (int kept = Math.max(summary.errors().size(), summary.notices().size()) / 2; ; kept /= 2) {
            tree.set("errors", first(summary.errors(), kept));
            tree.set(
                    "notices",
                    first(summary.notices(), kept)
                            .add("some errors or notices were left out to fit; the HTTP API has them all"));
            json = Json.write(tree);
            if (json.length <= MAX_BYTES || kept == 0) {
                return json;
            }
        }
    }

    private static ArrayNode first(List<?> all, int count) {
        return Json.MAPPER.valueToTree(all.subList(0, Math.min(count, all.size())));
    }
}
