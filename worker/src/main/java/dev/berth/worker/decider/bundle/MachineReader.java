package dev.berth.worker.decider.bundle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.text.Names;
import dev.berth.schemas.yaml.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the {@code machines} of a bundle. */
final class MachineReader {
    private static final Placement ANYWHERE = new Placement.Anywhere();

    private record Where(Placement placement, @Nullable String host) {}

    private final MergedDocuments merged;
    private final Faults faults;
    private final Map<String, Constraints> knownConstraints = new HashMap<>();

    MachineReader(MergedDocuments merged, Faults faults) {
        this.merged = merged;
        this.faults = faults;
    }

    /** In the order of {@link Bundle#machines}. */
    Map<String, Bundle.Machine> read() {
        IdentityHashMap<Map<String, Node.Entry>, Bundle.Machine> known = new IdentityHashMap<>();
        Map<String, Bundle.Machine> machines = new HashMap<>();
        Map<String, String> importers = new HashMap<>();
        TreeMap<Long, Bundle.Machine> numbered = new TreeMap<>();
        List<Bundle.Machine> named = new ArrayList<>();
        for (MergedDocuments.Resource resource : merged.machines().values()) {
            Bundle.Machine like = known.computeIfAbsent(resource.fields(), fields -> read(resource));
            String key = resource.name();
            Origin origin =
                    new Origin(resource.path(), resource.at(), like.origin().fields());
            Bundle.Machine machine = new Bundle.Machine(
                    key, like.settings(), like.placement(), like.host(), like.imported(), like.lookup(), origin);
            machines.put(key, machine);
            if (Directive.isNumber(key)) {
                numbered.put(Long.valueOf(key), machine);
            } else {
                checkName(resource);
                named.add(machine);
            }
            String rival = machine.imported() == null ? null : importers.putIfAbsent(machine.imported(), key);
            if (rival != null) {
                faults.add(
                        Fault.of(
                                ErrorCode.INSTANCE_CONFLICT,
                                "machines \"" + rival + "\" and \"" + key + "\" import the same instance"),
                        origin.path() + "." + Keys.IMPORT,
                        origin.at(Keys.IMPORT));
            }
        }
        TreeMap<Integer, List<Bundle.Machine>> byDepth = new TreeMap<>();
        for (Bundle.Machine machine : Iterables.concat(numbered.values(), named)) {
            int depth = depth(machine, machines);
            byDepth.computeIfAbsent(depth, level -> new ArrayList<>())
                    .add(depth > Limits.CONTAINER_DEPTH ? withoutHost(machine) : machine);
        }
        return Maps.uniqueIndex(Iterables.concat(byDepth.values()), Bundle.Machine::key);
    }

    private Bundle.Machine read(MergedDocuments.Resource resource) {
        FieldReader fields = new FieldReader(resource.path(), resource.fields(), faults);
        Settings settings = fields.settings(knownConstraints);
        String text = settings.placement();
        Where where = requireNonNullElse(
                text == null ? null : fields.value(Keys.PLACEMENT, node -> where(text)), new Where(ANYWHERE, null));
        String imported = fields.text(Keys.IMPORT);
        Bundle.Lookup lookup = fields.value(Keys.LOOKUP, node -> lookup(resource, node));
        Map<String, Position> places = fields.places();
        if (lookup != null) {
            resource.fields().keySet().stream()
                    .filter(key -> !key.equals(Keys.LOOKUP) && places.containsKey(key))
                    .forEach(key -> fields.refuse(
                            key,
                            Faults.invalid(
                                            "\"" + key
                                                    + "\" cannot go with lookup: the stack never changes a machine that it looks up")
                                    .withHint("remove one of them")));
        }
        return new Bundle.Machine(
                resource.name(),
                settings,
                where.placement(),
                where.host(),
                imported,
                lookup,
                new Origin(resource.path(), resource.at(), places));
    }

    private Where where(String text) {
        int colon = text.indexOf(':');
        Optional<ContainerType> type = colon < 0 ? Optional.empty() : ContainerType.find(text.substring(0, colon));
        if (type.isPresent()) {
            String host = text.substring(colon + 1);
            boolean fresh = host.equals(Directive.NEW);
            if (!fresh && !merged.machines().containsKey(host)) {
                throw unknownMachine(host).refusal();
            }
            return new Where(new Placement.InContainer(type.get(), null), fresh ? null : host);
        }
        Placement placement = Placement.parse(text);
        if (placement instanceof Placement.OnMachine) {
            throw Fault.of(ErrorCode.INVALID_PLACEMENT, "a machine cannot be placed on machine " + text)
                    .withHint("for a container write lxd:KEY; for a machine that the model has, use lookup")
                    .refusal();
        }
        return new Where(placement, null);
    }

    static Fault unknownMachine(String key) {
        return Fault.of(ErrorCode.MACHINE_NOT_FOUND, "machine \"" + key + "\" is not declared in this bundle")
                .withHint("add it under machines; for a machine that the model already has, give it a lookup there");
    }

    private Bundle.Lookup lookup(MergedDocuments.Resource resource, Node node) {
        if (!(node instanceof Node.Mapping selector)) {
            return new Bundle.Lookup.ById(MachineId.parse(node.text()));
        }
        Map<String, String> labels = new FieldReader(resource.path() + "." + Keys.LOOKUP, selector.entries(), faults)
                .map(Keys.LABELS, Function.identity());
        if (labels.isEmpty() || selector.entries().size() + selector.repeats().size() > 1) {
            throw Faults.invalid("lookup takes a machine id, or labels (not empty) and nothing else")
                    .withHint("write it like lookup: 3 or lookup: {labels: {role: db}}")
                    .refusal();
        }
        return new Bundle.Lookup.ByLabels(labels);
    }

    private void checkName(MergedDocuments.Resource machine) {
        String key = machine.name();
        Fault fault = null;
        if (!Names.APPLICATION.allows(key)) {
            fault = Faults.invalid("invalid machine key \"" + key + "\"")
                    .withHint(
                            "use a number without leading zeros, or a lower-case letter and then up to 62 lower-case letters, digits and dashes");
        } else if (key.equals(Directive.NEW) || merged.applications().containsKey(key)) {
            fault = Faults.invalid("the machine key \"" + key + "\" would be ambiguous in \"to\", where it also means "
                            + (key.equals(Directive.NEW) ? "a new machine" : "the application"))
                    .withHint("give the machine another name");
        }
        if (fault != null) {
            faults.add(fault, machine.path(), machine.at());
        }
    }

    /** How many declared hosts lie around it, counted only to just past the limit, so that a cycle ends. */
    private static int depth(Bundle.Machine machine, Map<String, Bundle.Machine> machines) {
        int depth = 0;
        for (String host = machine.host();
                host != null && depth <= Limits.CONTAINER_DEPTH;
                host = requireNonNull(machines.get(host)).host()) {
            depth++;
        }
        return depth;
    }

    private Bundle.Machine withoutHost(Bundle.Machine machine) {
        Origin origin = machine.origin();
        faults.add(
                Fault.of(
                        ErrorCode.INVALID_PLACEMENT,
                        "the hosts of machine \"" + machine.key() + "\" form a cycle, or nest more than "
                                + Limits.CONTAINER_DEPTH + " deep"),
                origin.path() + "." + Keys.PLACEMENT,
                origin.at(Keys.PLACEMENT));
        return new Bundle.Machine(
                machine.key(), machine.settings(), ANYWHERE, null, machine.imported(), machine.lookup(), origin);
    }
}
