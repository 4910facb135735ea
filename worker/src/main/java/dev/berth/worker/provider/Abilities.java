package dev.berth.worker.provider;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Volume;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of instance can be given. {@link Catalog#settle} refuses the rest by name.
 *
 * @param subject what to call such an instance in a refusal, as in "a Docker container"
 * @param constraints those that it honours. With {@code zones} among them, it takes {@code zone=} too.
 * @param defaultVolume the pool and size of a disk that gives none; null if it takes no disks
 * @param usualImage the image for a base that the settings do not map
 */
public record Abilities(
        String subject,
        Set<Constraint> constraints,
        boolean userData,
        @Nullable Volume defaultVolume,
        Function<Base, Optional<String>> usualImage) {

    /** A refusal of {@code what}, as in "user data", which the request gave in {@code field}. */
    public Fault cannotHonour(String field, String what) {
        return Fault.of(ErrorCode.UNSUPPORTED, subject + " cannot honour " + what)
                .withField(field);
    }
}
