/** The bytes of stored entries and of the internal topics' records. */
@NullMarked
package dev.berth.worker.codec;

import org.jspecify.annotations.NullMarked;
