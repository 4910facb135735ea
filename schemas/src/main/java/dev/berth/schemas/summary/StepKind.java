package dev.berth.schemas.summary;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.text.Spelling;

/** What an apply does to one resource. */
public enum StepKind {
    CREATE,
    UPDATE,
    REPLACE,
    DELETE,
    SAME;

    @JsonValue
    @Override
    public String toString() {
        return Spelling.kebab(this);
    }
}
