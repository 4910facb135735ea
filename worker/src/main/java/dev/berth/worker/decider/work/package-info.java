/** The kinds of step, and the placing and removing of machines that ops compile with. */
@NullMarked
package dev.berth.worker.decider.work;

import org.jspecify.annotations.NullMarked;
