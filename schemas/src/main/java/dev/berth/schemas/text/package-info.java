/** How names, durations and JSON are spelled. */
@NullMarked
package dev.berth.schemas.text;

import org.jspecify.annotations.NullMarked;
