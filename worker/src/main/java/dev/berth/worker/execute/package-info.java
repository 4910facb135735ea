/** Carries out actions. It keeps no state, so any worker can take over from any other. */
@NullMarked
package dev.berth.worker.execute;

import org.jspecify.annotations.NullMarked;
