/** Docker: containers that stand in for machines, on an engine or inside another machine. */
@NullMarked
package dev.berth.worker.provider.docker;

import org.jspecify.annotations.NullMarked;
