/** The gateway's Kafka clients, and the threads that drive them. */
@NullMarked
package dev.berth.gateway.kafka;

import org.jspecify.annotations.NullMarked;
