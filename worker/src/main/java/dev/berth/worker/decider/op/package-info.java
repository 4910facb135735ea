/** The ops. Each checks its request and compiles it to steps; none calls a provider or waits for one. */
@NullMarked
package dev.berth.worker.decider.op;

import org.jspecify.annotations.NullMarked;
