/** What a sender is told about a request. */
@NullMarked
package dev.berth.schemas.summary;

import org.jspecify.annotations.NullMarked;
