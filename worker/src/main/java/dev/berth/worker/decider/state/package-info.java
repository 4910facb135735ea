/** Typed keys and paged tables over a key-value store, and the draft in which one decision changes them. */
@NullMarked
package dev.berth.worker.decider.state;

import org.jspecify.annotations.NullMarked;
