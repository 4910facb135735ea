/** The decider: a pure function from a partition's state and one input to a decision. */
@NullMarked
package dev.berth.worker.decider;

import org.jspecify.annotations.NullMarked;
