package dev.berth.schemas.inventory;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.text.Spelling;

public enum MachineState {
    PENDING,
    RUNNING,
    FAILED,
    REMOVING,
    MISSING;

    @JsonValue
    @Override
    public String toString() {
        return Spelling.kebab(this);
    }
}
