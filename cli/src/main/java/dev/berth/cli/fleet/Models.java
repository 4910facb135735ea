package dev.berth.cli.fleet;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.client.ProblemException;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.summary.ErrorGroup;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Creates the models that a user never has to add: {@code default}, and the one that {@code --provider} names. */
public final class Models {
    public static final String DEFAULT = "default";

    private Models() {}

    /** For a model that the user has asked to be on that provider. Its work must not go to another. */
    public static void require(BerthClient client, String model, String provider) {
        Optional<String> actual = find(client, model).map(ModelView::provider);
        if (actual.isEmpty()) {
            add(client, model, provider);
        } else if (!actual.get().equals(provider)) {
            throw Fault.of(
                            ErrorCode.MODEL_EXISTS,
                            "model " + model + " is on the provider " + actual.get() + ", not " + provider)
                    .withHint("leave out --provider, or name another model with -m")
                    .refusal();
        }
    }

    /** For a model that a fleet starts with. One that is there already stays where it is. */
    static void ensure(BerthClient client, String model, String provider, Consumer<String> notes) {
        Optional<ModelView> existing = find(client, model);
        if (existing.isEmpty()) {
            add(client, model, provider);
        } else if (existing.get().simulated() && !existing.get().provider().equals(provider)) {
            notes.accept("model " + model + " stays on the simulated provider "
                    + existing.get().provider() + "; to use " + provider + ", add --provider " + provider
                    + ", or first run: berth destroy-model " + model);
        }
    }

    private static Optional<ModelView> find(BerthClient client, String model) {
        try {
            return Optional.of(client.model(model));
        } catch (ProblemException e) {
            if (e.problem().code() == ErrorCode.MODEL_NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static void add(BerthClient client, String model, String provider) {
        Request request =
                Request.of("add-model-" + UUID.randomUUID(), model, new Op.AddModel(provider, null, null, null));
        for (ErrorGroup error : client.run(request, Deadline.NEVER).errors()) {
            if (error.code() != ErrorCode.MODEL_EXISTS) {
                throw new Fault(
                                error.code(),
                                "cannot add model " + model + ": " + error.message(),
                                error.hint(),
                                null,
                                null)
                        .refusal();
            }
        }
    }
}
