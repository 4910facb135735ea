/** Turns alerts and events into {@code scale} requests. The decider applies their bounds and cooldowns. */
@NullMarked
package dev.berth.gateway.trigger;

import org.jspecify.annotations.NullMarked;
