package dev.berth.cli.config;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.request.BindingFaults;
import dev.berth.worker.ProviderTypes;
import dev.berth.worker.provider.ProviderSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Words a failure to bind the configuration. It quotes keys but never values, which may be secrets. */
record SettingFaults(ObjectMapper mapper, JsonNode tree) {
    private static final String TYPE = "type";

    Fault explain(JsonMappingException failure) {
        String path = BindingFaults.path(failure);
        if (failure instanceof InvalidTypeIdException type) {
            List<String> types = ProviderTypes.ALL.stream()
                    .map(each -> each.getAnnotation(JsonTypeName.class).value())
                    .sorted()
                    .toList();
            return type.getTypeId() == null
                    ? Fault.of(ErrorCode.INVALID_REQUEST, path + " needs a type: " + String.join(", ", types))
                            .withField(path)
                    : BindingFaults.unknown(
                            path + "." + TYPE, "provider type", type.getTypeId(), type.getTypeId(), types);
        }
        if (failure instanceof UnrecognizedPropertyException key) {
            return unknownKey(path, key.getPropertyName(), key.getReferringClass());
        }
        if (failure instanceof MismatchedInputException mismatch && mismatch.getTargetType() == double.class) {
            return Fault.of(ErrorCode.INVALID_REQUEST, path + " must be a number")
                    .withField(path);
        }
        return misspeltKey(failure, path)
                .orElseGet(() -> BindingFaults.explain(failure, mapper.createObjectNode(), List.of()));
    }

    /** Jackson runs a record's checks before it looks at unknown keys, so a misspelt one would be called missing. */
    private Optional<Fault> misspeltKey(JsonMappingException failure, String path) {
        if (!(failure instanceof ValueInstantiationException built)
                || isWrittenAsMap(built.getType().getRawClass())) {
            return Optional.empty();
        }
        JsonNode section = tree;
        for (JsonMappingException.Reference step : failure.getPath()) {
            section = step.getFieldName() == null ? section.path(step.getIndex()) : section.path(step.getFieldName());
        }
        Class<?> type = built.getType().getRawClass();
        return section.propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> !keys(type).contains(key))
                .findFirst()
                .map(key -> unknownKey(path.isEmpty() ? key : path + "." + key, key, type));
    }

    private boolean isWrittenAsMap(Class<?> type) {
        return mapper.getSerializationConfig()
                        .introspect(mapper.constructType(type))
                        .findJsonValueAccessor()
                != null;
    }

    private Fault unknownKey(String path, String key, Class<?> section) {
        return BindingFaults.unknown(path, "key", key, key, keys(section));
    }

    private List<String> keys(Class<?> section) {
        Stream<String> own =
                mapper.getDeserializationConfig().introspect(mapper.constructType(section)).findProperties().stream()
                        .filter(BeanPropertyDefinition::hasConstructorParameter)
                        .map(BeanPropertyDefinition::getName);
        return Stream.concat(own, ProviderSettings.class.isAssignableFrom(section) ? Stream.of(TYPE) : Stream.of())
                .toList();
    }
}
