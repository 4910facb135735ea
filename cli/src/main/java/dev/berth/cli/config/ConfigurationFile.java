package dev.berth.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.berth.cli.input.InputFile;
import dev.berth.cli.input.YamlTrees;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.yaml.Node;
import dev.berth.worker.ProviderTypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A configuration together with its source, so that a fault found later can still be given its line. */
public final class ConfigurationFile {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)(}?)");

    /** Who reads the file. Each passes over the sections that it has no use for, and so needs none of their secrets. */
    public enum Role {
        EMBEDDED("kafka", "kafka-properties"),
        GATEWAY("providers", "ssh", "policies"),
        WORKER("tokens", "triggers", "webhooks", "tls");

        private final ImmutableSet<String> unused;

        Role(String... unused) {
            this.unused = ImmutableSet.copyOf(unused);
        }
    }

    private final Configuration values;
    private final @Nullable Node source;

    private ConfigurationFile(Configuration values, @Nullable Node source) {
        this.values = values;
        this.source = source;
    }

    /** With no file, every section is at its default. */
    public static ConfigurationFile read(@Nullable Path file, Role role, Map<String, String> environment) {
        if (file == null) {
            return new ConfigurationFile(Json.read("{}".getBytes(UTF_8), Configuration.class), null);
        }
        List<Node> documents = InputFile.read(file).yamlDocuments();
        if (documents.isEmpty()) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, file + " holds no configuration");
        }
        Node last = documents.get(documents.size() - 1);
        if (documents.size() > 1 || !(last instanceof Node.Mapping root)) {
            throw Fault.of(
                            ErrorCode.INVALID_REQUEST,
                            "a configuration is one YAML document, a map with keys such as providers")
                    .withPosition(last.at())
                    .refusal();
        }
        Node used = new Node.Mapping(
                Maps.filterKeys(root.entries(), key -> !role.unused.contains(key)), root.repeats(), root.at());
        JsonNode tree = YamlTrees.toJson(used, text -> expand(text, environment));
        ObjectMapper mapper = mapper(file.toAbsolutePath(), environment);
        try {
            return new ConfigurationFile(mapper.treeToValue(tree, Configuration.class), root);
        } catch (JsonMappingException e) {
            throw YamlTrees.locate(new SettingFaults(mapper, tree).explain(e), root)
                    .refusal();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the file is for gateways and workers on a Kafka of the user's own. */
    public static boolean namesKafka(Path file) {
        return InputFile.read(file).yamlDocuments().stream()
                .anyMatch(document -> document instanceof Node.Mapping root
                        && !Collections.disjoint(root.entries().keySet(), Role.EMBEDDED.unused));
    }

    public Configuration values() {
        return values;
    }

    /** Runs a step that uses the values. If it refuses one of them, the refusal gets that one's line. */
    public <T> T locating(Function<Configuration, T> step) {
        try {
            return step.apply(values);
        } catch (Refusal refusal) {
            throw source == null || refusal.fault().field() == null
                    ? refusal
                    : YamlTrees.locate(refusal.fault(), source).refusal();
        }
    }

    private static String expand(String text, Map<String, String> environment) {
        return VARIABLE.matcher(text).replaceAll(found -> {
            String name = found.group(1);
            if (name == null) {
                return Matcher.quoteReplacement("${");
            }
            if (found.group(2).isEmpty() || !name.matches("[A-Za-z_]\\w*")) {
                throw new Refusal(
                        ErrorCode.INVALID_REQUEST, "a variable is written ${NAME}; for the characters ${ write $${");
            }
            String value = environment.get(name);
            if (value == null) {
                throw new Refusal(ErrorCode.INVALID_REQUEST, "the environment variable " + name + " is not set");
            }
            return Matcher.quoteReplacement(value);
        });
    }

    private static ObjectMapper mapper(Path file, Map<String, String> environment) {
        return Json.conventions(JsonMapper.builder())
                .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
                .registerSubtypes(List.<Class<?>>copyOf(ProviderTypes.ALL))
                .addModule(new SimpleModule("paths").addDeserializer(Path.class, new PathReader(file, environment)))
                .build();
    }

    /** A relative path starts at the file's folder, wherever the command was run. */
    private static final class PathReader extends JsonDeserializer<Path> {
        private final Path file;
        private final Map<String, String> environment;

        PathReader(Path file, Map<String, String> environment) {
            this.file = file;
            this.environment = environment;
        }

        @Override
        public Path deserialize(JsonParser in, DeserializationContext context) throws IOException {
            String text = context.readValue(in, String.class);
            return file.resolveSibling(
                            text.startsWith("~/") ? expand("${HOME}", environment) + text.substring(1) : text)
                    .normalize();
        }
    }
}
