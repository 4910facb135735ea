/** What a model holds, with the indexes that let one request be served without scanning it. */
@NullMarked
package dev.berth.worker.decider.inventory;

import org.jspecify.annotations.NullMarked;
