package dev.berth.schemas.request;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.text.Spelling;

/** How much a block forbids. Each level includes those before it. */
public enum BlockLevel {
    DESTROY_MODEL,
    REMOVE_OBJECT,
    ALL;

    @JsonValue
    @Override
    public String toString() {
        return Spelling.kebab(this);
    }
}
