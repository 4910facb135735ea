package dev.berth.schemas.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Spelling;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Words Jackson's binding failures for the person who wrote the request or the configuration. */
public final class BindingFaults {
    private BindingFaults() {}

    public static Fault explain(JsonMappingException failure, JsonNode request, List<String> envelopeFields) {
        String path = path(failure);
        // Jackson runs an op's checks before it looks at unknown fields, and so would report a misspelt one as missing.
        if (failure instanceof ValueInstantiationException built && path.isEmpty()) {
            List<String> known = new ArrayList<>(envelopeFields);
            for (RecordComponent field : built.getType().getRawClass().getRecordComponents()) {
                known.add(field.getName());
            }
            for (String field : request.propertyStream().map(Map.Entry::getKey).toList()) {
                if (!field.equals("op") && !known.contains(field)) {
                    return unknown(field, "field", field, field, known);
                }
            }
        }
        if (failure.getCause() instanceof Refusal refusal) {
            String inner = refusal.fault().field();
            return refusal.fault().withField(inner == null ? path : path.isEmpty() ? inner : path + "." + inner);
        }
        if (failure instanceof InvalidTypeIdException op) {
            List<String> ops = Arrays.stream(Op.class.getPermittedSubclasses())
                    .map(type -> type.getAnnotation(JsonTypeName.class).value())
                    .toList();
            return op.getTypeId() == null
                    ? invalid("op", "op is required").withHint("the ops are " + String.join(", ", ops))
                    : unknown("op", "op", op.getTypeId(), op.getTypeId(), ops);
        }
        if (failure instanceof UnrecognizedPropertyException property) {
            List<String> known = new ArrayList<>(failure.getPath().size() == 1 ? envelopeFields : List.of());
            requireNonNullElse(property.getKnownPropertyIds(), List.of()).forEach(id -> known.add(id.toString()));
            return unknown(path, "field", path, property.getPropertyName(), known);
        }
        if (failure instanceof InvalidNullException) {
            return invalid(path, path + " must not hold null");
        }
        return failure instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null
                ? invalid(path, path + " must be " + describe(mismatch.getTargetType()))
                : invalid(path, path + " is out of range or of the wrong type");
    }

    /** Names a word that is none of the known ones, with the one that was probably meant. */
    public static Fault unknown(String field, String noun, String shown, String word, List<String> known) {
        return invalid(field, "unknown " + noun + " \"" + shown + "\"")
                .withHint(Spelling.nearest(word, known)
                        .map(near -> "did you mean \"" + near + "\"?")
                        .orElse("the " + noun + "s are " + String.join(", ", new TreeSet<>(known))));
    }

    private static String describe(Class<?> type) {
        if (type.isEnum()) {
            return "one of " + Spelling.list(type.getEnumConstants());
        }
        if (type == String.class) {
            return "a string";
        }
        if (type == boolean.class || type == Boolean.class) {
            return "true or false";
        }
        if (Number.class.isAssignableFrom(type)) {
            return "a whole number";
        }
        return Collection.class.isAssignableFrom(type) ? "a list" : "an object";
    }

    /** Where the failure is, such as {@code machines[2].count}. */
    public static String path(JsonMappingException failure) {
        return failure.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining())
                .replaceFirst("^\\.", "");
    }

    private static Fault invalid(String field, String message) {
        return Fault.of(ErrorCode.INVALID_REQUEST, message).withField(field);
    }
}
