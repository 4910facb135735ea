/** What commands print, and the status that they exit with. */
@NullMarked
package dev.berth.cli.report;

import org.jspecify.annotations.NullMarked;
