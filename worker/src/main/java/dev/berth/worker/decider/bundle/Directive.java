package dev.berth.worker.decider.bundle;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.text.Names;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code to}: {@code [type:](KEY | new | app | app/N)}.
 *
 * @param walks whether it names an application without a unit, and so takes that application's units in turn
 */
public record Directive(@Nullable ContainerType container, Spot spot, boolean walks, Position at) {
    static final String NEW = "new";

    private static final Pattern GRAMMAR = Pattern.compile("(?:([a-z]+):)?([^:/]+)(?:/(0|[1-9][0-9]{0,8}))?");
    private static final Pattern NUMBER = Pattern.compile("0|[1-9][0-9]{0,17}");

    /** A name is an application's unless it is one of the machine keys. */
    static Directive parse(String text, Set<String> machineKeys, Position at) {
        Matcher parts = GRAMMAR.matcher(text);
        if (!parts.matches()) {
            throw invalid(text);
        }
        ContainerType container = parts.group(1) == null ? null : ContainerType.parse(parts.group(1));
        String name = parts.group(2);
        String unit = parts.group(3);
        boolean machine = isNumber(name) || machineKeys.contains(name);
        if (machine || name.equals(NEW)) {
            if (unit != null) {
                throw invalid(text);
            }
            return new Directive(container, machine ? new Spot.Declared(name) : new Spot.NewMachine(), false, at);
        }
        if (!Names.APPLICATION.allows(name)) {
            throw invalid(text);
        }
        return new Directive(
                container, new Spot.WithUnit(name, unit == null ? 0 : Integer.parseInt(unit)), unit == null, at);
    }

    public String text() {
        String text = spot.text(container);
        return walks ? text.substring(0, text.lastIndexOf('/')) : text;
    }

    static boolean isNumber(String key) {
        return NUMBER.matcher(key).matches();
    }

    /** Whether, as the last entry, it also serves the units past the end of the list. */
    boolean repeats() {
        return walks || spot instanceof Spot.NewMachine;
    }

    private static Refusal invalid(String text) {
        return Fault.of(ErrorCode.INVALID_PLACEMENT, "invalid placement \"" + text + "\"")
                .withHint(
                        "write a key under machines, new, an application or a unit such as db/0, with lxd:, kvm: or docker: before it for a container")
                .refusal();
    }
}
