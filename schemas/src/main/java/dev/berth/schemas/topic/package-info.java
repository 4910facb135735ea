/** The Kafka topics and record headers. */
@NullMarked
package dev.berth.schemas.topic;

import org.jspecify.annotations.NullMarked;
