package dev.berth.worker.decider.work;

import com.google.common.collect.Iterables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.text.Spelling;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Site;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles what a machine should be, by the model, its provider and the policies, or refuses it. It changes nothing. */
public final class MachineChecker {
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

    public MachineChecker(OpenRun run) {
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
        List<Machine> chain = inventory.machines().outermostFirst(machine);
        return askProvider(wanted.withSpec(spec), nesting(chain), chain.size() > 1 && isEnlisted(chain.get(0)));
    }

    private Checked checkInside(Blueprint wanted, ContainerType type, Machine parent) {
        List<Machine> hosts = inventory.machines().outermostFirst(parent);
        hosts.forEach(Machine::checkUsable);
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
