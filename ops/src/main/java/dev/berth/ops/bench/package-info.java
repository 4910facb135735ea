/** The benchmark: it drives a real {@code berth standalone} from outside, as a user would. */
@NullMarked
package dev.berth.ops.bench;

import org.jspecify.annotations.NullMarked;
