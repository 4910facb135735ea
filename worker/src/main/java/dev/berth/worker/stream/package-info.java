/** Runs the decider on Kafka Streams, so that each decision commits with the input that caused it. */
@NullMarked
package dev.berth.worker.stream;

import org.jspecify.annotations.NullMarked;
