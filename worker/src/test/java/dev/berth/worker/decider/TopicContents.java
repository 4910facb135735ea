package dev.berth.worker.decider;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One partition's topics at one moment. As a file, each line is a topic, a key and a value, with tabs between them.
 *
 * @param results with an empty value for a tombstone
 */
record TopicContents(
        long time,
        Map<String, byte[]> state,
        List<byte[]> actions,
        List<byte[]> outcomes,
        List<Map.Entry<String, String>> results) {
    static TopicContents read(Path file) throws IOException {
        Map<String, List<List<String>>> topics = Files.readAllLines(file).stream()
                .map(Splitter.on('\t')::splitToList)
                .collect(Collectors.groupingBy(line -> line.get(0)));
        return new TopicContents(
                Instant.parse(topics.get("time").get(0).get(2)).toEpochMilli(),
                topics.get("state").stream().collect(Collectors.toMap(line -> line.get(1), TopicContents::bytes)),
                topics.get("actions").stream().map(TopicContents::bytes).toList(),
                topics.get("outcomes").stream().map(TopicContents::bytes).toList(),
                topics.get("results").stream()
                        .map(line -> Map.entry(line.get(1), line.get(2)))
                        .toList());
    }

    void write(Path file) throws IOException {
        Base64.Encoder base64 = Base64.getEncoder();
        List<String> lines = new ArrayList<>(List.of("time\t\t" + Instant.ofEpochMilli(time)));
        new TreeMap<>(state).forEach((key, value) -> lines.add("state\t" + key + "\t" + base64.encodeToString(value)));
        actions.forEach(value -> lines.add("actions\t\t" + base64.encodeToString(value)));
        outcomes.forEach(value -> lines.add("outcomes\t\t" + base64.encodeToString(value)));
        results.forEach(record -> lines.add("results\t" + record.getKey() + "\t" + record.getValue()));
        Files.createDirectories(file.getParent());
        Files.write(file, lines);
    }

    private static byte[] bytes(List<String> line) {
        return Base64.getDecoder().decode(line.get(2));
    }
}
