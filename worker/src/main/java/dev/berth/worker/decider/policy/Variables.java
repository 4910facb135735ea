package dev.berth.worker.decider.policy;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.ConstraintValue;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a rule can read. Each field is declared under its dotted name, which gives it a type when the rule is compiled;
 * the maps around them serve {@code machine.constraints["root-disk"]}.
 */
final class Variables {
    static final String MACHINE = "machine";
    static final String CONSTRAINTS = "machine.constraints";

    record Variable(CelType type, Function<Candidate, Object> reader) {}

    private static final CelType WORDS = ListType.create(SimpleType.STRING);
    private static final CelType OBJECT = MapType.create(SimpleType.STRING, SimpleType.DYN);

    static final ImmutableMap<String, Variable> ALL = declare();

    private Variables() {}

    private static ImmutableMap<String, Variable> declare() {
        Map<String, Variable> constraints = new LinkedHashMap<>();
        Map<String, Variable> all = new LinkedHashMap<>();
        for (Constraint key : Constraint.values()) {
            String identifier = key.toString().replace('-', '_');
            Variable variable = constraint(key);
            constraints.put(key.toString(), variable);
            constraints.put(identifier, variable);
            all.put(CONSTRAINTS + "." + identifier, variable);
        }
        Map<String, Variable> machine = new LinkedHashMap<>();
        machine.put("base", text(each -> each.spec().base()));
        machine.put("image", text(each -> each.spec().image()));
        machine.put("constraints", object(constraints));
        machine.put(
                "disks",
                new Variable(
                        ListType.create(OBJECT),
                        each -> each.spec().volumes().stream()
                                .map(volume -> Map.of("pool", volume.pool(), "size", volume.size()))
                                .toList()));
        machine.put("networks", new Variable(WORDS, each -> each.spec().networks()));
        machine.put(
                "labels",
                new Variable(
                        MapType.create(SimpleType.STRING, SimpleType.STRING),
                        each -> each.spec().labels()));
        machine.put("userData", text(each -> each.spec().userData()));
        machine.put(
                "placement",
                text(each -> each.spec().ssh() == null
                        ? each.spec().directive()
                        : "ssh:" + each.spec().ssh()));
        machine.put("zone", text(each -> each.spec().zone()));
        machine.put("containerType", text(Candidate::containerType));
        machine.put("protect", new Variable(SimpleType.BOOL, Candidate::protect));
        machine.forEach((name, variable) -> all.put(MACHINE + "." + name, variable));
        all.put(MACHINE, object(machine));
        all.put("model", text(Candidate::model));
        all.put("application", text(Candidate::application));
        all.put("manager", text(Candidate::manager));
        return ImmutableMap.copyOf(all);
    }

    private static Variable constraint(Constraint key) {
        ConstraintValue unset = key.value("");
        CelType type = SimpleType.STRING;
        if (unset instanceof ConstraintValue.Amount) {
            type = SimpleType.INT;
        } else if (unset instanceof ConstraintValue.Words) {
            type = WORDS;
        } else if (unset instanceof ConstraintValue.Flag) {
            type = SimpleType.BOOL;
        }
        return new Variable(
                type,
                each -> each.spec()
                        .constraints()
                        .values()
                        .getOrDefault(key, unset)
                        .plain());
    }

    private static Variable text(Function<Candidate, @Nullable Object> reader) {
        return new Variable(SimpleType.STRING, each -> Objects.toString(reader.apply(each), ""));
    }

    private static Variable object(Map<String, Variable> fields) {
        return new Variable(
                OBJECT,
                each -> Maps.transformValues(fields, field -> field.reader().apply(each)));
    }
}
