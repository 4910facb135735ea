package dev.berth.worker.decider.run;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.run.OpenRun.Mark;
import dev.berth.worker.decider.state.Publication;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one decision publishes about a run: its start, the items that ended, and its end. */
public final class RunReport {
    private static final int CHUNK_ITEMS = 256;
    private static final int CHUNK_CHARACTERS = 100_000;
    private static final Fault ABORTED =
            Fault.of(ErrorCode.ABORTED, "not kept, since the request is atomic and another of its items failed");

    private final OpenRun run;
    private final List<Item> items = new ArrayList<>();
    private @Nullable RequestState state;
    private List<Fault> errors = List.of();

    RunReport(OpenRun run) {
        this.run = run;
    }

    public static Fault aborted() {
        return ABORTED;
    }

    /** Every item as it stands, taking those not yet ended to succeed; in an atomic run, all or none. */
    public List<Item> allItems() {
        boolean undone = run.outline().atomic() && run.marks().get(Mark.FAILED_ITEMS) > 0;
        return run.steps()
                .filter(step -> step.subject() != null)
                .map(step -> item(step, step.fault() == null && undone && !survivedUndo(step) ? ABORTED : step.fault()))
                .toList();
    }

    /** Says that the run is accepted or running, or that its total has grown. */
    public void announce(RequestState state) {
        this.state = state;
    }

    /** Ends a run that has no steps, with these items and faults. */
    void conclude(List<Item> all, List<Fault> faults, boolean rejected) {
        items.addAll(all);
        errors = faults;
        run.marks().set(Mark.ITEMS, all.size());
        run.marks()
                .set(
                        Mark.FAILED_ITEMS,
                        all.stream().filter(item -> item.error() != null).count());
        state = rejected ? RequestState.REJECTED : outcome();
    }

    void stepEnded(Step step) {
        if (step.subject() != null) {
            run.marks().add(Mark.FAILED_ITEMS, step.fault() == null ? 0 : 1);
            // An atomic run's items are not final until it is known that none will be undone.
            if (!run.outline().atomic()) {
                items.add(item(step, step.fault()));
            }
        }
    }

    void finish() {
        if (run.outline().atomic()) {
            conclude(allItems(), List.of(), false);
        }
        Fault stop = run.stop();
        if (stop != null && run.marks().get(Mark.ITEMS) == 0) {
            errors = List.of(stop);
        }
        state = outcome();
    }

    void publishStart(Consumer<Publication> results) {
        if (state != null && !state.isFinal()) {
            results.accept(status(state));
        }
    }

    void publishItemsAndEnd(Consumer<Publication> results) {
        int from = 0;
        int characters = 0;
        for (int to = 1; to <= items.size(); to++) {
            characters += weight(items.get(to - 1));
            if (to == items.size() || to - from == CHUNK_ITEMS || characters > CHUNK_CHARACTERS) {
                Heading heading = run.heading();
                int chunk = (int) run.marks().next(Mark.CHUNKS);
                results.accept(Publication.of(new Result.ItemsEnded(
                        heading.model(), heading.id(), run.number(), chunk, items.subList(from, to))));
                from = to;
                characters = 0;
            }
        }
        if (state != null && state.isFinal()) {
            results.accept(status(state));
        }
    }

    private RequestState outcome() {
        long failed = run.marks().get(Mark.FAILED_ITEMS);
        Fault stop = run.stop();
        if (failed == 0 && errors.isEmpty()) {
            return RequestState.SUCCEEDED;
        }
        if (stop != null && stop.code() == ErrorCode.CANCELLED) {
            return RequestState.CANCELLED;
        }
        return failed == run.marks().get(Mark.ITEMS) ? RequestState.FAILED : RequestState.PARTIAL;
    }

    /** True only where another request has since put a protected container on the machine. */
    private boolean survivedUndo(Step step) {
        Machine machine = machineOf(step);
        return step.ended() && machine != null && machine.state() == MachineState.RUNNING;
    }

    private @Nullable Machine machineOf(Step step) {
        MachineId id = requireNonNull(step.subject()).machine();
        return id == null ? null : run.inventory().machines().find(id);
    }

    private Item item(Step step, @Nullable Fault fault) {
        Subject subject = requireNonNull(step.subject());
        // A leftover that was cleaned up is not the instance that its machine may have now.
        Machine machine = fault == null && step.work().role() != Work.Role.CLEAN_UP ? machineOf(step) : null;
        Instance instance = machine == null ? null : machine.status().instance();
        Subject.Resource resource = subject.resource();
        return new Item(
                step.item(),
                fault == null ? Item.State.SUCCEEDED : Item.State.FAILED,
                subject.machine(),
                subject.unit(),
                instance == null ? null : instance.id(),
                instance == null ? null : instance.addresses(),
                machine == null
                        ? null
                        : run.inventory().machines().blueprint(machine).spec().labels(),
                fault,
                resource == null ? null : resource.step(),
                resource == null
                        ? null
                        : resource.type()
                                .urn(
                                        run.heading().model(),
                                        requireNonNull(run.outline().plan()).stack(),
                                        resource.name()),
                resource == null || resource.changes().isEmpty() ? null : resource.changes(),
                subject.drift());
    }

    private static int weight(Item item) {
        int characters = item.error() == null ? 0 : item.error().toString().length();
        characters += item.labels() == null || item.labels().isEmpty()
                ? 0
                : item.labels().toString().length();
        characters += item.changes() == null ? 0 : item.changes().toString().length();
        return characters
                + (item.addresses() == null ? 0 : 64 * item.addresses().size());
    }

    private Publication status(RequestState state) {
        Heading heading = run.heading();
        Outline outline = run.outline();
        ModelRef model = outline.model();
        Long expiresAt = outline.expiresAt();
        return Publication.of(new Result.RequestChanged(
                heading.model(),
                heading.id(),
                heading.number(),
                heading.nonce(),
                heading.op(),
                state,
                (int) run.marks().get(Mark.ITEMS),
                outline.task(),
                outline.message(),
                errors,
                outline.notices(),
                model == null ? null : model.provider(),
                outline.simulated(),
                heading.dryRun(),
                heading.manager(),
                heading.sender(),
                Instant.ofEpochMilli(heading.acceptedAt()),
                state.isFinal() ? Instant.ofEpochMilli(run.workspace().now()) : null,
                expiresAt == null ? null : Instant.ofEpochMilli(expiresAt),
                outline.plan(),
                heading.trace()));
    }
}
