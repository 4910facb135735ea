/** Puts brokers, workers and gateways together, and prepares their topics. */
@NullMarked
package dev.berth.cli.fleet;

import org.jspecify.annotations.NullMarked;
