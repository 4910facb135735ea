/** An ordered key-value store on disk, with bounded memory: one writer, and readers that each see one moment. */
@NullMarked
package dev.berth.gateway.store;

import org.jspecify.annotations.NullMarked;
