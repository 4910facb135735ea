package dev.berth.schemas.summary;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.text.Spelling;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that a request reports on, once it has ended. A dry run's items say what would happen. */
public record Item(
        int index,
        State state,
        @Nullable MachineId machine,
        @Nullable UnitName unit,
        @Nullable String instanceId,
        @Nullable List<String> addresses,
        @Nullable Map<String, String> labels,
        @Nullable Fault error) {
    public static Item failed(int index, Fault error) {
        return new Item(index, State.FAILED, null, null, null, null, null, error);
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
