package dev.berth.schemas;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds message records from their declarations, so that a new field is covered without a new example. */
public final class RecordExamples {
    private static final Map<Class<?>, Object> LEAVES = Map.ofEntries(
            Map.entry(String.class, "text"),
            Map.entry(Object.class, 4096),
            Map.entry(int.class, 1),
            Map.entry(Integer.class, 1),
            Map.entry(long.class, 1L),
            Map.entry(Long.class, 1L),
            Map.entry(Instant.class, Instant.parse("2030-01-02T03:04:05.678Z")),
            Map.entry(Duration.class, Duration.ofMinutes(90)),
            Map.entry(MachineId.class, MachineId.parse("0/lxd/1")),
            Map.entry(UnitName.class, UnitName.parse("web/0")),
            Map.entry(Base.class, Base.DEFAULT));

    private RecordExamples() {}

    /** With every field set. */
    public static Object full(Class<?> type) {
        return build(type, true);
    }

    /** With every field null, false or empty that can be. */
    public static Object bare(Class<?> type) {
        return build(type, false);
    }

    /** Whether JSON has it as one plain value. */
    static boolean isScalar(Class<?> type) {
        return LEAVES.containsKey(type);
    }

    private static Object build(Type type, boolean full) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class) {
                return List.of(build(arguments[0], full));
            }
            return full ? Map.of(build(arguments[0], true), build(arguments[1], true)) : Map.of();
        }
        Class<?> plain = (Class<?>) type;
        if (plain == boolean.class || plain == Boolean.class) {
            return full;
        }
        if (plain.isEnum()) {
            return plain.getEnumConstants()[0];
        }
        return isScalar(plain) ? LEAVES.get(plain) : construct(plain, full);
    }

    private static Object construct(Class<?> record, boolean full) {
        RecordComponent[] fields = record.getRecordComponents();
        Object[] values = Arrays.stream(fields)
                .map(field -> !full && field.getAnnotatedType().isAnnotationPresent(Nullable.class)
                        ? null
                        : build(field.getGenericType(), full))
                .toArray();
        try {
            return record.getDeclaredConstructor(
                            Arrays.stream(fields).map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot build an example of " + record, e);
        }
    }
}
