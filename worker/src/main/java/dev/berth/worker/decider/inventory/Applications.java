package dev.berth.worker.decider.inventory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Table;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model's applications and their units. A unit is a name on a machine, and is as ready as that machine is. */
public final class Applications {
    /** Outlives its application, until the model goes, so that unit numbers never go back. */
    public record Census(long nextUnit, int units, Map<String, Integer> byZone) {
        private Census plus(int change, @Nullable String zone) {
            Map<String, Integer> zones = byZone;
            if (zone != null) {
                zones = new TreeMap<>(byZone);
                zones.merge(zone, change, (count, more) -> count + more == 0 ? null : count + more);
            }
            return new Census(nextUnit, units + change, zones);
        }
    }

    private record Entries(
            Draft.Cell<Application> settings,
            Draft.Cell<Census> census,
            Table<MachineId> units,
            Table<Boolean> unready) {}

    private static final Census NO_UNITS = new Census(0, 0, Map.of());

    private final Inventory inventory;
    private final Table<String> names;
    private final Map<String, Entries> entries = new HashMap<>();
    private final Map<String, Integer> resized = new HashMap<>();
    private final Set<String> unpublished = new LinkedHashSet<>();

    Applications(Inventory inventory) {
        this.inventory = inventory;
        this.names = inventory.table("applications", String.class, 128);
    }

    public @Nullable Application find(String name) {
        return entries(name).settings().get();
    }

    public Application get(String name) {
        Application application = find(name);
        if (application == null) {
            throw Fault.of(ErrorCode.APPLICATION_NOT_FOUND, "application \"" + name + "\" not found")
                    .withField("application")
                    .withHint("create it with: berth add-unit " + name + " -m "
                            + inventory.ref().name())
                    .refusal();
        }
        return application;
    }

    public Stream<Application> all() {
        return names.values().map(this::find).filter(Objects::nonNull);
    }

    public Census census(String name) {
        return requireNonNullElse(entries(name).census().get(), NO_UNITS);
    }

    public void put(Application application) {
        Entries stored = entries(application.name());
        if (stored.census().get() == null) {
            stored.census().set(NO_UNITS);
            names.append(application.name());
        }
        if (!application.equals(stored.settings().get())) {
            stored.settings().set(application);
            changed(application.name());
        }
    }

    /** Drops an application that has no units. */
    public void remove(String name) {
        if (find(name) != null) {
            entries(name).settings().set(null);
            changed(name);
        }
    }

    public @Nullable MachineId machineOf(UnitName unit) {
        return entries(unit.application()).units().get(unit.number());
    }

    public Stream<UnitName> units(String name) {
        return entries(name).units().rowsFrom(0).map(row -> new UnitName(name, row.number()));
    }

    /** The order of scaling in: those that are not running, then the rest, each newest first. */
    public List<UnitName> leastValued(String name, int count) {
        Entries stored = entries(name);
        Stream<Long> ready = stored.units()
                .rowsDescending()
                .map(Table.Row::number)
                .filter(number -> stored.unready().get(number) == null);
        return Stream.concat(stored.unready().rowsDescending().map(Table.Row::number), ready)
                .limit(count)
                .map(number -> new UnitName(name, number))
                .toList();
    }

    public UnitName addUnit(String name, MachineId machine) {
        Census census = census(name);
        UnitName unit = new UnitName(name, census.nextUnit());
        resized.putIfAbsent(name, census.units());
        entries(name).census().set(new Census(census.nextUnit() + 1, census.units(), census.byZone()));
        attach(unit, machine);
        return unit;
    }

    public void removeUnit(UnitName unit) {
        resized.putIfAbsent(unit.application(), census(unit.application()).units());
        detach(unit);
    }

    public void moveUnit(UnitName unit, MachineId machine) {
        detach(unit);
        attach(unit, machine);
    }

    /** The applications whose units were added or removed since the last call, each with its count before. */
    public Map<String, Integer> takeResized() {
        Map<String, Integer> taken = new TreeMap<>(resized);
        resized.clear();
        return taken;
    }

    void track(UnitName unit, MachineState state) {
        Table<Boolean> unready = entries(unit.application()).unready();
        if (state == MachineState.RUNNING) {
            unready.remove(unit.number());
        } else {
            unready.put(unit.number(), true);
        }
    }

    void clear() {
        names.values().forEach(name -> {
            remove(name);
            entries(name).census().set(null);
        });
        names.clear();
    }

    Set<String> unpublished() {
        return unpublished;
    }

    private void attach(UnitName unit, MachineId id) {
        Machine machine = inventory.machines().get(id);
        Entries stored = entries(unit.application());
        stored.census().set(census(unit.application()).plus(1, zone(machine)));
        stored.units().put(unit.number(), id);
        track(unit, machine.state());
        inventory.machines().setTenants(machine, machine.tenants().withUnit(unit));
    }

    private void detach(UnitName unit) {
        Machine machine = inventory.machines().get(requireNonNull(machineOf(unit)));
        Entries stored = entries(unit.application());
        stored.census().set(census(unit.application()).plus(-1, zone(machine)));
        stored.units().remove(unit.number());
        stored.unready().remove(unit.number());
        inventory.machines().setTenants(machine, machine.tenants().withoutUnit(unit));
    }

    private void changed(String name) {
        inventory.revise();
        unpublished.add(name);
    }

    private @Nullable String zone(Machine machine) {
        return inventory.machines().blueprint(machine).spec().zone();
    }

    private Entries entries(String name) {
        return entries.computeIfAbsent(
                name,
                absent -> new Entries(
                        inventory.cell("application/" + name, Application.class),
                        inventory.cell("census/" + name, Census.class),
                        inventory.table("units/" + name, MachineId.class, 128),
                        inventory.table("unready/" + name, Boolean.class, 128)));
    }
}
