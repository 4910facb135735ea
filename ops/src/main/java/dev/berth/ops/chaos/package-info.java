/** Trials of real Berth processes under faults and overload, judged from outside. */
@NullMarked
package dev.berth.ops.chaos;

import org.jspecify.annotations.NullMarked;
