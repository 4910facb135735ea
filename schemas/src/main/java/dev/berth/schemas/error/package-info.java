/** Why something was refused or failed. */
@NullMarked
package dev.berth.schemas.error;

import org.jspecify.annotations.NullMarked;
