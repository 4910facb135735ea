/** One worker process: the deciders of its partitions, and executors for its providers. */
@NullMarked
package dev.berth.worker;

import org.jspecify.annotations.NullMarked;
