package dev.berth.worker.decider.work;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.text.Spelling;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Status;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks what a new machine should be against the model and its provider, and adds it with the steps that make it. */
public final class Placer {
    /** Constraints that choose a cloud instance, and so say nothing about a container inside one. */
    private static final List<Constraint> HOST_ONLY = List.of(
            Constraint.INSTANCE_TYPE,
            Constraint.INSTANCE_ROLE,
            Constraint.ALLOCATE_PUBLIC_IP,
            Constraint.IMAGE_ID,
            Constraint.ZONES);

    /**
     * A machine that has passed its checks, and can be made any number of times.
     *
     * @param host the new machine to make around it, for a container with no parent
     */
    public record Checked(
            Blueprint blueprint,
            @Nullable ContainerType type,
            @Nullable MachineId parent,
            @Nullable Blueprint host) {}

    private record Question(MachineSpec wanted, List<ContainerType> nesting, boolean enlisted) {}

    private final OpenRun run;
    private final Inventory inventory;
    private final Gate gate;
    private final Map<Question, MachineSpec> answers = new HashMap<>();
    private final IdentityHashMap<Blueprint, Long> numbers = new IdentityHashMap<>();

    public Placer(OpenRun run) {
        this.run = run;
        this.inventory = run.inventory();
        this.gate = new Gate(run);
    }

    public ProviderRules rules() {
        return run.workspace().settings().rules(inventory.ref().provider());
    }

    /** The constraints laid over the model's. */
    public Constraints merged(Constraints given) {
        return given.over(inventory.model().constraints(), rules().instanceTypeConflicts())
                .effective();
    }

    /** Changes nothing. */
    public Checked check(Blueprint wanted, Placement placement) {
        MachineSpec spec = wanted.spec();
        if (placement instanceof Placement.OnMachine) {
            throw Fault.of(ErrorCode.INVALID_PLACEMENT, "a machine id cannot be given when adding a machine")
                    .withHint("for a container inside that machine, write lxd:ID")
                    .refusal();
        }
        if (placement instanceof Placement.OverSsh ssh) {
            MachineSpec enlisted = spec.toBuilder()
                    .ssh(ssh.address())
                    .constraints(spec.constraints().effective())
                    .build();
            return new Checked(ask(wanted.withSpec(enlisted), List.of(), false), null, null, null);
        }
        if (placement instanceof Placement.InContainer container && container.parent() != null) {
            return checkInside(wanted, container.type(), inventory.machines().get(container.parent()));
        }
        Constraints constraints = merged(spec.constraints());
        MachineSpec settled = spec.toBuilder()
                .constraints(constraints.without(List.of(Constraint.CONTAINER)))
                .directive(placement instanceof Placement.ByProvider provider ? directive(provider) : null)
                .build();
        Optional<ContainerType> type = placement instanceof Placement.InContainer container
                ? Optional.of(container.type())
                : constraints.word(Constraint.CONTAINER).map(ContainerType::parse);
        return type.isPresent()
                ? checkInNewHost(wanted.withSpec(settled), type.get())
                : new Checked(ask(wanted.withSpec(settled), List.of(), false), null, null, null);
    }

    /** What the provider would make of a blueprint where this machine already is, for comparing the two. */
    public Blueprint recheck(Blueprint wanted, Machine machine) {
        MachineSpec present = inventory.machines().blueprint(machine).spec();
        Constraints given = wanted.spec().constraints();
        Constraints constraints =
                (present.ssh() == null ? merged(given) : given.effective()).without(List.of(Constraint.CONTAINER));
        if (machine.id().isContainer()) {
            constraints = constraints.without(HOST_ONLY.stream()
                    .filter(key -> !present.constraints().has(key))
                    .toList());
        }
        boolean sameZones =
                constraints.words(Constraint.ZONES).equals(present.constraints().words(Constraint.ZONES));
        MachineSpec spec = wanted.spec().toBuilder()
                .constraints(constraints)
                .directive(present.directive())
                .ssh(present.ssh())
                .zone(sameZones ? present.zone() : null)
                .build();
        List<Machine> chain = outermostFirst(machine);
        return askProvider(wanted.withSpec(spec), nesting(chain), chain.size() > 1 && isEnlisted(chain.get(0)));
    }

    /** Adds the machine, pending, and its step. The function gives the step's item, once the id is known. */
    public MachineId make(Checked checked, Function<MachineId, @Nullable Subject> subject) {
        Blueprint host = checked.host();
        gate.checkQuota(host == null ? 1 : 2);
        MachineId parent = host == null ? checked.parent() : add(host, null, null, id -> null);
        return add(checked.blueprint(), parent, checked.type(), subject);
    }

    /** Adds a machine whose instance exists already, and that Berth will never touch. */
    public void record(Blueprint blueprint, Instance instance) {
        checkUnclaimed(instance.id());
        gate.checkPolicies(blueprint, null);
        gate.checkQuota(1);
        Status status = Status.pending(run.nextStep()).cameUp(instance);
        MachineId id = inventory.machines().addTopLevel(number(blueprint), status, null);
        run.add(new AwaitMachine(id), Subject.of(id));
    }

    /** Makes a failed machine pending again, after any failed machine around it. */
    public void revive(MachineId id, @Nullable Subject subject) {
        List<Machine> failed = new ArrayList<>();
        for (Machine machine : outermostFirst(inventory.machines().get(id))) {
            if (machine.state() == MachineState.FAILED) {
                failed.add(machine);
            } else {
                checkUsable(machine);
            }
        }
        gate.checkQuota(failed.size());
        for (Machine machine : failed) {
            inventory.machines().setStatus(machine, machine.status().retried(run.nextStep()));
            run.add(new CreateMachine(machine.id()), machine.id().equals(id) ? subject : null);
        }
        if (failed.isEmpty() || !failed.get(failed.size() - 1).id().equals(id)) {
            run.add(new AwaitMachine(id), subject);
        }
    }

    /** Refuses a machine that nothing new can be put on. */
    public static void checkUsable(Machine machine) {
        if (!machine.isUsable()) {
            String state = machine.state() == MachineState.REMOVING
                    ? "being removed"
                    : machine.state().toString();
            throw new Refusal(ErrorCode.MACHINE_UNAVAILABLE, machine.id().describe() + " is " + state);
        }
    }

    public void checkUnclaimed(String instanceId) {
        MachineId holder = inventory.machines().holderOf(instanceId);
        if (holder != null) {
            throw new Refusal(
                    ErrorCode.INSTANCE_CONFLICT, "instance \"" + instanceId + "\" is already machine " + holder);
        }
    }

    private Checked checkInside(Blueprint wanted, ContainerType type, Machine parent) {
        List<Machine> hosts = outermostFirst(parent);
        hosts.forEach(Placer::checkUsable);
        if (hosts.size() > Limits.CONTAINER_DEPTH) {
            throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "containers nest at most " + Limits.CONTAINER_DEPTH + " deep");
        }
        List<ContainerType> nesting =
                Stream.concat(nesting(hosts).stream(), Stream.of(type)).toList();
        Constraints given = wanted.spec().constraints();
        List<Constraint> dropped = Stream.concat(
                        HOST_ONLY.stream().filter(key -> !given.has(key)), Stream.of(Constraint.CONTAINER))
                .toList();
        MachineSpec spec = wanted.spec().toBuilder()
                .constraints(merged(given).without(dropped))
                .zone(null)
                .build();
        return new Checked(ask(wanted.withSpec(spec), nesting, isEnlisted(hosts.get(0))), type, parent.id(), null);
    }

    /** The host gets the constraints, networks and labels too. What is to run, and its disks, go in the container. */
    private Checked checkInNewHost(Blueprint wanted, ContainerType type) {
        MachineSpec spec = wanted.spec();
        MachineSpec host =
                spec.toBuilder().image(null).userData(null).volumes(List.of()).build();
        MachineSpec container = spec.toBuilder()
                .constraints(spec.constraints().without(HOST_ONLY))
                .directive(null)
                .zone(null)
                .build();
        Blueprint checked = ask(wanted.withSpec(container), List.of(type), false);
        Blueprint checkedHost = ask(wanted.withSpec(host).without(Blueprint.Trait.PROTECTED), List.of(), false);
        return new Checked(checked, type, null, wanted.forHost(checkedHost.spec()));
    }

    /** The provider's check and the policies, with every fault that either finds. */
    private Blueprint ask(Blueprint wanted, List<ContainerType> nesting, boolean enlisted) {
        ContainerType type = Iterables.getLast(nesting, null);
        Blueprint checked;
        try {
            checked = askProvider(wanted, nesting, enlisted);
        } catch (Refusal refusal) {
            throw new Refusal(Stream.concat(refusal.faults().stream(), gate.violations(wanted, type).stream())
                    .toList());
        }
        gate.checkPolicies(checked, type);
        return checked;
    }

    private Blueprint askProvider(Blueprint wanted, List<ContainerType> nesting, boolean enlisted) {
        return wanted.withSpec(answers.computeIfAbsent(new Question(wanted.spec(), nesting, enlisted), question -> {
            SpecLimits.check(question.wanted());
            return rules().check(question.wanted(), new CheckedSite(run, nesting, enlisted));
        }));
    }

    private static List<ContainerType> nesting(List<Machine> outermostFirst) {
        return outermostFirst.stream()
                .flatMap(machine -> machine.id().containerType().stream())
                .toList();
    }

    private boolean isEnlisted(Machine machine) {
        return inventory.machines().blueprint(machine).spec().ssh() != null;
    }

    private String directive(Placement.ByProvider placement) {
        String scope = placement.scope();
        ModelRef model = inventory.ref();
        if (scope != null && !scope.equals(model.name()) && !scope.equals(model.uuid())) {
            throw Fault.of(ErrorCode.INVALID_PLACEMENT, "invalid model name \"" + scope + "\"")
                    .withHint("before the colon, write a container type (" + Spelling.list(ContainerType.values())
                            + "), ssh, or this model's name")
                    .refusal();
        }
        return placement.directive();
    }

    private List<Machine> outermostFirst(Machine machine) {
        List<Machine> chain = machine.id()
                .parent()
                .map(inventory.machines()::get)
                .map(this::outermostFirst)
                .orElseGet(ArrayList::new);
        chain.add(machine);
        return chain;
    }

    private MachineId add(
            Blueprint blueprint,
            @Nullable MachineId parent,
            @Nullable ContainerType type,
            Function<MachineId, @Nullable Subject> subject) {
        Status pending = Status.pending(run.nextStep());
        MachineId id = parent == null
                ? inventory.machines().addTopLevel(number(blueprint), pending, null)
                : inventory.machines().addContainer(parent, requireNonNull(type), number(blueprint), pending);
        run.add(new CreateMachine(id), subject.apply(id));
        return id;
    }

    // By identity first, since hashing a blueprint for each of 100,000 copies would cost more than adding them.
    private long number(Blueprint blueprint) {
        return numbers.computeIfAbsent(blueprint, inventory.blueprints()::add);
    }

    private record CheckedSite(OpenRun run, List<ContainerType> nesting, boolean insideEnlistedHost) implements Site {
        @Override
        public boolean confirms(Predicate<ProviderFacts> test) {
            return new Surveys(run.workspace()).confirms(run, test);
        }

        @Override
        public void notice(String text) {
            run.outline(outline -> outline.noting(text));
        }
    }
}
