package dev.berth.worker.stream;

import org.jspecify.annotations.Nullable;

/** Where a record goes. Without a partition, its key decides. */
record Address(
        String topic, @Nullable Integer partition, @Nullable String key) {}
