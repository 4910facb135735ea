/** The one runner: it takes any request's steps through dependencies, the window, retries, deadlines and cancel. */
@NullMarked
package dev.berth.worker.decider.run;

import org.jspecify.annotations.NullMarked;
