/** Plans a bundle against a model: which step each resource takes, and in what order. */
@NullMarked
package dev.berth.worker.decider.stack;

import org.jspecify.annotations.NullMarked;
