/** The commands: their arguments, and how each reaches a gateway. */
@NullMarked
package dev.berth.cli.command;

import org.jspecify.annotations.NullMarked;
