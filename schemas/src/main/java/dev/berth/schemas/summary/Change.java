package dev.berth.schemas.summary;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * One line of a plan's diff. Long values are shortened, and user data is shown only by its digest.
 *
 * @param replaces whether this field is one that forces the replacement
 */
public record Change(
        String field,
        @Nullable String from,
        @Nullable String to,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean replaces) {}
