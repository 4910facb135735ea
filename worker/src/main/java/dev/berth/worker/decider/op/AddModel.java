package dev.berth.worker.decider.op;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.request.Op;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.decider.inventory.Model;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.run.Heading;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.provider.ProviderRules;
import java.util.Map;
import java.util.UUID;

final class AddModel {
    private AddModel() {}

    static void compile(OpenRun run, Op.AddModel op) {
        Heading heading = run.heading();
        if (run.outline().model() != null) {
            throw Fault.of(ErrorCode.MODEL_EXISTS, "model \"" + heading.model() + "\" already exists")
                    .withField("model")
                    .refusal();
        }
        DeciderSettings settings = run.workspace().settings();
        String provider = requireNonNullElse(
                op.provider(), settings.providers().keySet().iterator().next());
        ProviderRules rules = Refusal.inField("provider", () -> settings.rules(provider));
        String base = op.base();
        Model model = new Model(
                new ModelRef(heading.model(), uuid(heading), provider),
                rules.simulated(),
                base == null ? Base.DEFAULT : Refusal.inField("base", () -> Base.parse(base)),
                Refusal.inField(
                        "constraints",
                        () -> Constraints.read(op.constraints())
                                .over(Constraints.NONE, rules.instanceTypeConflicts())
                                .effective()),
                op.maxMachines(),
                Map.of(),
                null);
        run.outline(outline -> outline.in(model));
        run.inventory().setModel(model);
        Spellings.notice(run, op.constraints());
        Ops.say(run, "create", "created", "model " + heading.model() + " on " + provider);
    }

    /** The decider has no randomness, but no two models are ever made by the same run at the same instant. */
    private static String uuid(Heading heading) {
        String seed = heading.model() + "/" + heading.number() + "/" + heading.acceptedAt() + "/" + heading.id() + "/"
                + heading.nonce();
        return UUID.nameUUIDFromBytes(seed.getBytes(UTF_8)).toString();
    }
}
