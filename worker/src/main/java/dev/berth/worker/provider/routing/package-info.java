/** Sends each machine to what makes it: its provider, ssh enlistment, or the runtime inside its parent. */
@NullMarked
package dev.berth.worker.provider.routing;

import org.jspecify.annotations.NullMarked;
