/** The data folder: where an embedded fleet keeps its state, and how other commands find it. */
@NullMarked
package dev.berth.cli.folder;

import org.jspecify.annotations.NullMarked;
