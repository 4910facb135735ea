package dev.berth.cli.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a command line says about an embedded fleet's providers.
 *
 * @param provider a configured provider's name, or the kind of a local engine
 * @param image the image that a local engine uses for every base
 */
public record Choices(
        @Nullable Path config,
        @Nullable String provider,
        @Nullable String image) {}
