/** Turns a request's items into one summary, with its errors grouped by cause. No I/O. */
@NullMarked
package dev.berth.gateway.gather;

import org.jspecify.annotations.NullMarked;
