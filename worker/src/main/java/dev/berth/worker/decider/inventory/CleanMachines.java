package dev.berth.worker.decider.inventory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The machines that have never had a unit and have no containers, grouped by shape. Finding one for a unit costs a
 * look at each distinct shape, however many machines there are.
 */
public final class CleanMachines {
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    @JsonPropertyOrder({"shape", "position"})
    public record Listing(long shape, long position) {}

    /** The clean machines of one shape, oldest first. */
    public record Group(Shape shape, Table<MachineId> machines) {}

    private record Source(
            long blueprint,
            @Nullable Constraints hardware,
            @Nullable Base base,
            Optional<ContainerType> container) {}

    private final Inventory inventory;
    private final Table<Shape> shapes;
    private final Map<Source, Long> numbers = new HashMap<>();
    private final Map<Long, Table<MachineId>> groups = new HashMap<>();

    CleanMachines(Inventory inventory) {
        this.inventory = inventory;
        this.shapes = inventory.table("shapes", Shape.class, 16);
    }

    public List<Group> fitting(MachineSpec wanted) {
        return shapes.rowsFrom(0)
                .filter(row -> row.value().fits(wanted))
                .map(row -> new Group(row.value(), group(row.number())))
                .toList();
    }

    /** Returns the changed machine with its listing brought up to date. */
    Machine relist(@Nullable Machine before, Machine after) {
        boolean clean = isClean(after);
        if (before != null && before.listing() != null) {
            if (clean && source(before).equals(source(after))) {
                return after;
            }
            unlist(before);
        }
        if (!clean) {
            return after.listed(null);
        }
        long shape = numbers.computeIfAbsent(source(after), this::register);
        return after.listed(new Listing(shape, group(shape).append(after.id())));
    }

    void unlist(Machine machine) {
        Listing listing = machine.listing();
        if (listing == null) {
            return;
        }
        group(listing.shape()).remove(listing.position());
        if (group(listing.shape()).isEmpty()) {
            numberOf(requireNonNull(shapes.get(listing.shape()))).set(null);
            shapes.remove(listing.shape());
            numbers.clear();
        }
    }

    private boolean isClean(Machine machine) {
        if (machine.tenants().used() || machine.tenants().containers() > 0) {
            return false;
        }
        Blueprint blueprint = inventory.machines().blueprint(machine);
        // An enlisted host's base is not known until it is up, and a leased machine would take the unit with it.
        boolean usable = machine.state() == MachineState.RUNNING
                || (machine.state() == MachineState.PENDING && blueprint.spec().ssh() == null);
        return usable
                && blueprint.provenance().lease() == null
                && !blueprint.is(Blueprint.Trait.TAKES_NO_UNITS)
                && !blueprint.is(Blueprint.Trait.FOR_TENANT)
                && blueprint.fields() == null;
    }

    private static Source source(Machine machine) {
        Instance instance = machine.status().instance();
        return new Source(
                machine.blueprint(),
                instance == null ? null : instance.hardware(),
                instance == null ? null : instance.base(),
                machine.id().containerType());
    }

    private long register(Source source) {
        MachineSpec spec = inventory.blueprints().get(source.blueprint()).spec();
        Shape shape = new Shape(
                requireNonNullElse(source.base(), spec.base()),
                requireNonNullElse(source.hardware(), Constraints.NONE).over(spec.constraints(), Set.of()),
                source.container().orElse(null),
                spec.image(),
                spec.networks(),
                spec.zone());
        Draft.Cell<Long> number = numberOf(shape);
        if (number.get() == null) {
            number.set(shapes.append(shape));
        }
        return requireNonNull(number.get());
    }

    private Draft.Cell<Long> numberOf(Shape shape) {
        return inventory.cell("shape/" + shape.text(), Long.class);
    }

    private Table<MachineId> group(long shape) {
        return groups.computeIfAbsent(shape, absent -> inventory.table("clean/" + shape, MachineId.class, 32));
    }
}
