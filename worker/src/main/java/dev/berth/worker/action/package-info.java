/** What deciders ask of executors, and the answers. Plain values, shared by both. */
@NullMarked
package dev.berth.worker.action;

import org.jspecify.annotations.NullMarked;
