package dev.berth.worker.provider.ec2.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The form parameters of one request, in which {@code A.1.B=x} is field B of the first element of the list A. */
public record Query(NavigableMap<String, String> parameters) {
    static Query parse(String form) {
        NavigableMap<String, String> parameters = new TreeMap<>();
        Splitter.on('&').split(form).forEach(pair -> {
            List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
            parameters.put(
                    URLDecoder.decode(parts.get(0), UTF_8),
                    parts.size() == 1 ? "" : URLDecoder.decode(parts.get(1), UTF_8));
        });
        return new Query(parameters);
    }

    public String get(String name) {
        return parameters.get(name);
    }

    String get(String name, String otherwise) {
        return parameters.getOrDefault(name, otherwise);
    }

    int number(String name, int otherwise) {
        return Integer.parseInt(get(name, Integer.toString(otherwise)));
    }

    public List<String> values(String list) {
        return IntStream.iterate(1, at -> at + 1)
                .mapToObj(at -> get(list + "." + at))
                .takeWhile(Objects::nonNull)
                .toList();
    }

    List<Query> elements(String list) {
        return IntStream.iterate(1, at -> at + 1)
                .mapToObj(at -> under(list + "." + at + "."))
                .takeWhile(element -> !element.parameters.isEmpty())
                .toList();
    }

    Map<String, String> tags() {
        return elements("Tag").stream().collect(Collectors.toMap(tag -> tag.get("Key"), tag -> tag.get("Value", "")));
    }

    private Query under(String prefix) {
        NavigableMap<String, String> fields = new TreeMap<>();
        parameters
                .subMap(prefix, prefix + Character.MAX_VALUE)
                .forEach((key, value) -> fields.put(key.substring(prefix.length()), value));
        return new Query(fields);
    }
}
