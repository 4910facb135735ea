/** Reads the files that users write, and says where their faults are. */
@NullMarked
package dev.berth.cli.input;

import org.jspecify.annotations.NullMarked;
