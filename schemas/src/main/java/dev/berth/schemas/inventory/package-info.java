/** Resources as users read them. */
@NullMarked
package dev.berth.schemas.inventory;

import org.jspecify.annotations.NullMarked;
