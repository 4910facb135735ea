package dev.berth.schemas.summary;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.text.Spelling;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a request reports on, once it has ended. A dry run's items say what would happen.
 *
 * @param changes the fields that an update or a replacement changes; in a plan, also those that a create sets
 * @param drift what a refresh found: {@code missing}, {@code stopped}, or fields such as {@code constraints.mem}
 */
public record Item(
        int index,
        State state,
        @Nullable MachineId machine,
        @Nullable UnitName unit,
        @Nullable String instanceId,
        @Nullable List<String> addresses,
        @Nullable Map<String, String> labels,
        @Nullable Fault error,
        @Nullable StepKind step,
        @Nullable String urn,
        @Nullable List<Change> changes,
        @Nullable List<String> drift) {
    public static Item failed(int index, Fault error) {
        return new Item(index, State.FAILED, null, null, null, null, null, error, null, null, null, null);
    }

    public enum State {
        SUCCEEDED,
        FAILED;

        @JsonValue
        @Override
        public String toString() {
            return Spelling.kebab(this);
        }
    }
}
