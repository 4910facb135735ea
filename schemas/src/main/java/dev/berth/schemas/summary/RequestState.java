package dev.berth.schemas.summary;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.text.Spelling;

public enum RequestState {
    ACCEPTED,
    RUNNING,
    SUCCEEDED,
    PARTIAL,
    FAILED,
    REJECTED,
    CANCELLED;

    public boolean isFinal() {
        return this != ACCEPTED && this != RUNNING;
    }

    @JsonValue
    @Override
    public String toString() {
        return Spelling.kebab(this);
    }
}
