package dev.berth.schemas.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.ApplicationView;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One record of the results topic. A record with no value says that what its key names is gone. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Result.ModelChanged.class, name = "model"),
    @JsonSubTypes.Type(value = Result.MachineChanged.class, name = "machine"),
    @JsonSubTypes.Type(value = Result.ApplicationChanged.class, name = "application"),
    @JsonSubTypes.Type(value = Result.RequestChanged.class, name = "request"),
    @JsonSubTypes.Type(value = Result.ItemsEnded.class, name = "items"),
    @JsonSubTypes.Type(value = Result.Resubmitted.class, name = "verdict")
})
public sealed interface Result {
    int FORMAT = 1;

    ResultKey key();

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    default int format() {
        return FORMAT;
    }

    record ModelChanged(ModelView model) implements Result {
        @Override
        public ResultKey key() {
            return ResultKey.model(model.name());
        }
    }

    record MachineChanged(String model, MachineView machine) implements Result {
        @Override
        public ResultKey key() {
            return ResultKey.machine(model, machine.id());
        }
    }

    record ApplicationChanged(String model, ApplicationView application) implements Result {
        @Override
        public ResultKey key() {
            return ResultKey.application(model, application.name());
        }
    }

    /**
     * A request's start or end; one that ends at once has only the end. The end follows all of its items and effects.
     *
     * @param run counts up within a partition. Rejections and dry runs leave their id free, so an id can have several
     *     runs; the highest is the current one.
     * @param nonce of the submission that started this run
     * @param task what the items are there to do, for the summary's message; null if the op has no items
     * @param message the decider's own words, where counts say nothing: "nothing to do: at the maximum of 20"
     * @param errors faults of the request as a whole. Those of items come with the items.
     */
    record RequestChanged(
            String model,
            String id,
            long run,
            @Nullable String nonce,
            String op,
            RequestState state,
            int total,
            @Nullable Task task,
            @Nullable String message,
            List<Fault> errors,
            List<String> notices,
            @Nullable String provider,
            boolean simulated,
            boolean dryRun,
            String manager,
            String sender,
            Instant acceptedAt,
            @Nullable Instant endedAt,
            @Nullable Instant expiresAt,
            @Nullable PlanFacts plan,
            Map<String, String> trace)
            implements Result {
        @Override
        public ResultKey key() {
            return ResultKey.request(model, run);
        }
    }

    /** Items that have just ended, in any order. Each item of a run is in exactly one chunk. */
    record ItemsEnded(String model, String id, long run, int chunk, List<Item> items) implements Result {
        @Override
        public ResultKey key() {
            return ResultKey.items(model, run, chunk);
        }
    }

    /** A submission met an id that {@code run} holds: with the same content, or else refused as {@code id-reused}. */
    record Resubmitted(
            String model, String id, long run, @Nullable String nonce, boolean sameContent, Map<String, String> trace)
            implements Result {
        @Override
        public ResultKey key() {
            return ResultKey.verdict(model, run);
        }
    }

    /** The words for a request's items: "failed to {@code create} 2 {@code machine}s", "{@code created} 3 machines". */
    record Task(String verb, String pastTense, String noun) {}
}
