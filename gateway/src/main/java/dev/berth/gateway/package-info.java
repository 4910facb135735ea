/** The gateway role: its settings, and the wiring of its parts. */
@NullMarked
package dev.berth.gateway;

import org.jspecify.annotations.NullMarked;
