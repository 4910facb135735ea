/** LXD and Incus: containers and virtual machines, on a server or inside another machine. */
@NullMarked
package dev.berth.worker.provider.lxd;

import org.jspecify.annotations.NullMarked;
