/** The checks of {@code berth doctor}. They change nothing. */
@NullMarked
package dev.berth.cli.doctor;

import org.jspecify.annotations.NullMarked;
