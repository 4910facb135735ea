/** Hosts that are reached over ssh: their keys, their shells, and enlisting them as machines. */
@NullMarked
package dev.berth.worker.provider.ssh;

import org.jspecify.annotations.NullMarked;
