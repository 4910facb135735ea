/** What every provider offers: pure rules for the decider, and calls for the executor. */
@NullMarked
package dev.berth.worker.provider;

import org.jspecify.annotations.NullMarked;
