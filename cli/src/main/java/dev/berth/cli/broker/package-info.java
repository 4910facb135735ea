/** Apache Kafka, running inside the Berth process. */
@NullMarked
package dev.berth.cli.broker;

import org.jspecify.annotations.NullMarked;
