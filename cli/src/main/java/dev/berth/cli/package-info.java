/** The berth command's entry point. */
@NullMarked
package dev.berth.cli;

import org.jspecify.annotations.NullMarked;
